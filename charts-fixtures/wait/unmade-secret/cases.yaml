show: [templates/login.yaml, templates/deployment.yaml]
fails:
  - name: the ExternalSecret makes another Secret
    steps:
      - {}
      - edit: [&target {old: "target: {name: shop-login}", new: "target: {name: store-login}"}]
    severity: warning
    unproved: &operator it needs the External Secrets Operator
    cures:
      - name: giving the pod the new name too
        steps:
          - {}
          - edit: [*target, &reference {old: '"shop-login"', new: '"store-login"'}]
        unproved: *operator
  - name: the pod names another Secret
    steps:
      - {}
      - edit: [*reference]
    severity: warning
    unproved: *operator
nearMisses:
  - name: the ExternalSecret gets another store
    steps:
      - {}
      - edit: [{old: "name: vault", new: "name: safe"}]
    unproved: *operator
