fails:
  - name: two DaemonSets on one node
    cluster: {nodes: 1}
    severity: error
    outcome: timeout
    cause: &ports didn't have free ports for the requested pod ports
    byHelm:
      "3": {severity: error, outcome: stuck, cause: *ports}
    cures:
      - name: another port
        edit: [{file: templates/metrics.yaml, old: "hostPort: 9100", new: "hostPort: 9101"}]
nearMisses:
  - name: UDP beside TCP
    cluster: {nodes: 1}
    edit: [{file: templates/metrics.yaml, old: "hostPort: 9100", new: "hostPort: 9100, protocol: UDP"}]
