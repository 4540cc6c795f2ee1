fails:
  - name: a workload runs as a post-install hook's ServiceAccount
    severity: error
    outcome: timeout
    cause: serviceaccount "runner" not found
    cures:
      - name: a pre-install hook
        edit: [{old: post-install, new: pre-install}]
      - name: no wait
        wait: false
  - name: Helm 3 waits for no pod
    edit: [{old: "replicas: 1", new: "replicas: 1\n  strategy:\n    rollingUpdate: {maxUnavailable: 1}"}]
    severity: error
    outcome: timeout
    cause: serviceaccount "runner" not found
    byHelm: {"3": {}}
nearMisses:
  - name: no replicas
    edit: [{old: "replicas: 1", new: "replicas: 0"}]
