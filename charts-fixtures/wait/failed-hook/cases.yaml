fails:
  - name: an upgrade
    steps: [{}, {}]
    severity: warning
    cures:
      - name: Helm's default policy too
        edit: [{old: hook-succeeded, new: "before-hook-creation,hook-succeeded"}]
  - name: an install
    severity: note
nearMisses:
  - name: it is deleted when it fails
    edit: [{old: hook-succeeded, new: "hook-succeeded,hook-failed"}]
  - name: each revision has its own
    edit: [{old: "\n  name: migrate", new: "\n  name: migrate-{{ .Release.Revision }}"}]
