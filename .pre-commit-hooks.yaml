# pre-commit passes no deleted file, and skips a hook that gets no file. So all hooks always run,
# and chartguard decides which charts a commit affects.
- id: chartguard
  name: chartguard
  description: Find what makes a Helm install or upgrade hang or fail. Builds chartguard with Go.
  entry: chartguard lint --changed-files
  language: golang
  always_run: true
  require_serial: true

- id: chartguard-binary
  name: chartguard
  description: Find what makes a Helm install or upgrade hang or fail. Downloads the release's binary once, and verifies it.
  entry: cmd/chartguard/scripts/hook.sh lint --changed-files
  language: script
  always_run: true
  require_serial: true

- id: chartguard-system
  name: chartguard
  description: Find what makes a Helm install or upgrade hang or fail. Runs the chartguard on PATH.
  entry: chartguard lint --changed-files
  language: system
  always_run: true
  require_serial: true

# pre-commit fails a commit whose files a hook has changed, so that you can read the edits first.
- id: chartguard-fix
  name: chartguard --fix
  description: Like chartguard, but first applies the repairs that leave every working render as it is.
  entry: chartguard lint --fix --changed-files
  language: golang
  always_run: true
  require_serial: true
