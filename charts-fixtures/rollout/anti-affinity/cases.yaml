fails:
  - name: an upgrade with a pod on each node
    cluster: {nodes: 2}
    steps: &upgrade [{}, {edit: [{old: "web:1.0", new: "web:1.1"}]}]
    severity: error
    outcome: timeout
    cause: didn't match pod anti-affinity rules
    cures:
      - name: maxUnavailable 1
        edit: [{old: "replicas: 2", new: "replicas: 2\n  strategy:\n    rollingUpdate: {maxUnavailable: 1}"}]
      - name: matchLabelKeys
        edit: [{old: "labelSelector:", new: "matchLabelKeys: [pod-template-hash]\n              labelSelector:"}]
nearMisses:
  - name: a spare node
    cluster: {nodes: 3}
    steps: *upgrade
