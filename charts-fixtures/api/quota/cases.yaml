fails:
  - name: more replicas than fit
    severity: error
    outcome: timeout
    cause: exceeded quota
    cures:
      - name: fewer
        values: "replicas: 2"
  - name: a pod without the limit that the quota counts
    values: "replicas: 1"
    edit: [{old: "limits: {memory", new: "requests: {memory"}]
    severity: error
    outcome: timeout
    cause: must specify limits.memory
  - name: no room for the new pod of a rolling update
    values: "replicas: 2"
    steps: [{}, {edit: [{old: "web:1.0", new: "web:2.0"}]}]
    severity: error
    outcome: timeout
    cause: exceeded quota
nearMisses:
  - name: a quota for other pods
    edit: [{old: "  hard:", new: "  scopes: [Terminating]\n  hard:"}]
