fails:
  - name: it guards the deletion of its own ConfigMap
    steps: &uninstall [{}, {uninstall: true}]
    severity: warning
    outcome: refused
    cause: failed calling webhook
    byHelm: {"4": {}}
    cures:
      - name: only other operations
        edit: [{old: "UPDATE, DELETE", new: UPDATE}]
nearMisses:
  - name: failures are ignored
    steps: *uninstall
    edit: [{old: "    sideEffects", new: "    failurePolicy: Ignore\n    sideEffects"}]
