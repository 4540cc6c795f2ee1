show: [templates/claim.yaml]
fails:
  - name: a larger claim, with --atomic
    flags: [atomic]
    steps: [{}, {edit: [{old: 1Gi, new: 2Gi}]}]
    severity: warning
    cures:
      - name: keeping the size in this upgrade
        steps: [{}, {edit: [{old: "web:1.0", new: "web:2.0"}]}]
  - name: a rollback by hand
    steps: [{}, {edit: [{old: 1Gi, new: 2Gi}]}]
    severity: note
nearMisses:
  - name: a change that can be taken back
    flags: [atomic]
    steps: [{}, {edit: [{old: "mountPath: /data", new: "mountPath: /files"}]}]
