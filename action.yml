name: chartguard
description: Find what makes a Helm install or upgrade hang or fail, without a cluster.
branding:
  icon: anchor
  color: blue

inputs:
  paths:
    description: Charts, folders to search, or files of manifests or releases, one a line. By default what the config file lists, or else the working directory.
  values:
    description: Values files, one a line.
  set:
    description: KEY=VALUE settings, one a line.
  helm:
    description: The Helm versions that you deploy with, such as 3.19 or 3,4.
  kube-version:
    description: The Kubernetes version, such as 1.34.
  release-name:
    description: The release's name.
  namespace:
    description: The release's namespace.
  wait:
    description: How you run Helm's --wait, which is true, false or legacy.
  explore:
    description: Whether to try other values and long release names. By default true, unless values are given.
  fail-on:
    description: The least severity that fails the step, which is error, warning (the default) or never.
  strict:
    description: If true, latent findings fail the step too.
  config:
    description: The config file. By default the nearest .chartguard.yaml.
  baseline:
    description: A file of findings to hide.
  changed-since:
    description: A git revision. Checks the charts and releases that changed since then, as upgrades. On a pull request it is by default the base.
  new-only:
    description: If true, only the findings that this revision lacks are reported. That is the default if the revision is a pull request's base.
  whole:
    description: If true, a pull request is checked whole, and not as a change.
  shard:
    description: I/N, to check part I of N.
  fetch:
    description: If true, downloads missing dependencies and releases' charts, and keeps them in the Actions cache.
    default: "false"
  allow-incomplete:
    description: If true, a run that could not check a chart or its releases may pass.
  diff:
    description: If false, the job summary of a change leaves out the diff of the manifests.
    default: "true"
  comment:
    description: If true, keeps the job summary in one comment on the pull request too. The job then needs the permission to write to pull requests.
  token:
    description: The token with which that comment is written.
    default: ${{ github.token }}
  sarif-file:
    description: A file to write SARIF to.
  args:
    description: Further arguments of chartguard lint, one a line and without quotes.
  binary:
    description: An installed chartguard to run. By default the one of the action's own version is installed.
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.lint.outputs.notes }}
  latent:
    description: The number of latent findings, which the other counts leave out.
    value: ${{ steps.lint.outputs.latent }}
  skipped:
    description: The number of things that could not be checked.
    value: ${{ steps.lint.outputs.skipped }}
  charts:
    description: The number of charts that were checked.
    value: ${{ steps.lint.outputs.charts }}
  exit-code:
    description: 0 if it passed, 1 for findings, 2 if the run could not be completed.
    value: ${{ steps.lint.outputs.exit-code }}

runs:
  using: composite
  steps:
    # A fork's pull request can read this cache. So it gets only charts that anyone could fetch, results that need
    # no others, and nothing from a runner of your own, which a server may trust for its address alone.
    - id: cache
      if: runner.environment == 'github-hosted'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: sh "$GITHUB_ACTION_PATH/cmd/chartguard/scripts/action.sh" cache
    - id: restore
      if: runner.environment == 'github-hosted'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.cache.outputs.folder }}
        # No entry has this key, so the newest that starts with it is restored.
        key: chartguard-public-${{ runner.os }}-${{ github.job }}-${{ inputs.shard }}-
        restore-keys: |
          chartguard-public-${{ runner.os }}-${{ github.job }}-${{ inputs.shard }}-
          chartguard-public-${{ runner.os }}-

    - id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: sh "$GITHUB_ACTION_PATH/cmd/chartguard/scripts/action.sh"
      env:
        ACTION_REF: ${{ github.action_ref }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_HELM: ${{ inputs.helm }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_RELEASE_NAME: ${{ inputs.release-name }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_EXPLORE: ${{ inputs.explore }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_NEW_ONLY: ${{ inputs.new-only }}
        INPUT_WHOLE: ${{ inputs.whole }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_ALLOW_INCOMPLETE: ${{ inputs.allow-incomplete }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.comment == 'true' && inputs.token || env.GITHUB_TOKEN }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BINARY: ${{ inputs.binary }}

    # Saving is a step of its own, since actions/cache saves nothing in a job that fails for its findings.
    - id: fetched
      if: ${{ !cancelled() && steps.cache.outputs.folder }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: sh "$GITHUB_ACTION_PATH/cmd/chartguard/scripts/action.sh" cache
    - if: ${{ !cancelled() && steps.fetched.outputs.contents && !endsWith(steps.restore.outputs.cache-matched-key, steps.fetched.outputs.contents) }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.cache.outputs.folder }}
        key: chartguard-public-${{ runner.os }}-${{ github.job }}-${{ inputs.shard }}-${{ steps.fetched.outputs.contents }}
