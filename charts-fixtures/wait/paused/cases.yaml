fails:
  - name: paused from the start
    severity: warning
    outcome: stuck
    cause: Deployment is paused
    cures:
      - name: removing the field
        edit: [{old: "  paused: true\n", new: ""}]
nearMisses:
  - name: the field is false
    edit: [{old: "paused: true", new: "paused: false"}]
