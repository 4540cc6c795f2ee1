fails:
  - name: three host ports on two nodes
    cluster: {nodes: 2}
    severity: error
    outcome: timeout
    cause: didn't have free ports for the requested pod ports
    cures:
      - name: fewer replicas
        edit: [{old: "replicas: 3", new: "replicas: 2"}]
nearMisses:
  - name: a node for each
    cluster: {nodes: 3}
