show: [cluster/apps.yaml]
fails:
  - name: two Kustomizations name each other
    severity: error
    cures:
      - name: one dependsOn less
        edit: [&oneWay {old: "  dependsOn: [{name: shop}]\n", new: ""}]
  - name: a Kustomization waits for a child that depends on it
    edit:
      - *oneWay
      - &child {old: "[{name: store}]", new: "[{name: flux-system}]"}
      - {old: "path: ./cluster", new: "path: ./cluster\n  wait: true"}
    severity: error
  - name: helmfile's needs
    releases: |
      releases:
        - {name: store, chart: ./chart, needs: [shop]}
        - {name: shop, chart: ./chart, needs: [store]}
    severity: error
nearMisses:
  - name: the parent does not wait
    edit: [*oneWay, *child]
