show: [cluster/apps.yaml]
fails:
  - name: a misspelt dependsOn
    severity: error
    cures:
      - name: the right name
        edit: [{old: "name: stor}", new: "name: store}"}]
  - name: a dependsOn in another namespace
    edit: [{old: "name: stor}", new: "name: store, namespace: default}"}]
    severity: error
  - name: helmfile's needs
    releases: |
      releases:
        - {name: store, chart: ./chart}
        - {name: shop, chart: ./chart, needs: [stor]}
    severity: error
nearMisses:
  - name: a later Kustomization brings it
    edit:
      - file: store/more.yaml
        new: |
          apiVersion: kustomize.toolkit.fluxcd.io/v1
          kind: Kustomization
          metadata: {name: stor, namespace: flux-system}
          spec:
            sourceRef: {kind: GitRepository, name: flux-system}
            path: ./more
      - {file: more/settings.yaml, new: "{apiVersion: v1, kind: ConfigMap, metadata: {name: more, namespace: default}}"}
