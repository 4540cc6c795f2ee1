fails:
  - name: two workloads and one node
    cluster: {nodes: 1}
    severity: error
    outcome: timeout
    cause: anti-affinity rules
    cures:
      - name: a narrower selector
        edit: [{old: "matchLabels: {app: shop}", new: "matchLabels: {app: shop, component: web}"}]
nearMisses:
  - name: a node for each
    cluster: {nodes: 2}
