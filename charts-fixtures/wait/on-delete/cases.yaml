fails:
  - name: a new image
    helm: ["4", "3"]
    steps: [{}, {edit: [{old: "agent:1.0", new: "agent:1.1"}]}]
    severity: error
    outcome: timeout
    cause: "(?i)daemonset.*agent"
    byHelm: {"3": {outcome: stuck, cause: DaemonSet agent wants}}
    cures:
      - name: a rolling update
        edit: [{old: OnDelete, new: RollingUpdate}]
nearMisses:
  - name: the pods stay the same
    steps: [{}, {}]
