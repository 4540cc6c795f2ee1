fails:
  - name: replicas beside an autoscaler
    helm: ["4", "3"]
    steps: [{}, {}]
    severity: error
    outcome: refused
    cause: 'conflict with "kube-controller-manager".*spec.replicas'
    byHelm: {"3": {}}
    cures:
      - name: leaving them out
        edit: [{old: "  replicas: 1\n", new: ""}]
  - name: the rules of an aggregated role
    helm: ["4", "3"]
    edit:
      - {file: templates/autoscaler.yaml, new: ""}
      - file: templates/role.yaml
        new: |
          apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRole
          metadata:
            name: reader.example.com
          aggregationRule:
            clusterRoleSelectors:
              - matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
          rules: []
    steps: [{}, {untold: true}]
    severity: warning
    outcome: refused
    cause: 'conflict with "clusterrole-aggregation-controller"'
    byHelm: {"3": {}}
    cures:
      - name: leaving them out
        edit: [{old: "rules: []\n", new: ""}]
nearMisses:
  - name: the autoscaler is for another workload
    edit: [{old: "Deployment, name: web", new: "Deployment, name: other"}]
    steps: [{}, {}]
