fails:
  - name: a workload runs as a hook's ServiceAccount
    severity: error
    outcome: timeout
    cause: serviceaccount "runner" not found
    cures:
      - name: keeping the hook
        edit: [{old: hook-succeeded, new: before-hook-creation}]
nearMisses:
  - name: only a later hook of the same event needs it
    edit: [{file: templates/deployment.yaml, old: "      serviceAccountName: runner\n", new: ""}]
