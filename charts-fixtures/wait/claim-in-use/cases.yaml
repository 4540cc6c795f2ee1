fails:
  - name: a hook of the upgrade too
    steps: &upgrade [{}, {}]
    severity: error
    outcome: timeout
    cause: pre-upgrade hooks failed
    cures:
      - name: a hook of the install alone
        edit: [{old: ",pre-upgrade", new: ""}]
nearMisses:
  - name: no pod runs
    steps: *upgrade
    edit: [{old: "replicas: 1", new: "replicas: 0"}]
