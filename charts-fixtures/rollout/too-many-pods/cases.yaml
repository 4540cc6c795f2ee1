fails:
  - name: three host ports on two nodes
    cluster: {nodes: 2}
    severity: error
    outcome: timeout
    cause: didn't have free ports for the requested pod ports
    cures:
      - name: fewer replicas
        edit: [{old: "replicas: 3", new: "replicas: 2"}]
  - name: maxUnavailable covers the surplus
    cluster: {nodes: 2}
    edit: [{old: "{type: Recreate}", new: "{rollingUpdate: {maxUnavailable: 1}}"}]
    severity: error
    outcome: timeout
    cause: &ports didn't have free ports
    byHelm:
      "3": {severity: error, outcome: stuck, cause: *ports}
nearMisses:
  - name: a node for each
    cluster: {nodes: 3}
