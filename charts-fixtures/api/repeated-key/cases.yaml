fails:
  - name: data is written twice
    severity: warning
    cause: ConfigMap settings holds \[size\]
    cures:
      - name: merging the two
        edit: [{old: "data:\n  size", new: "  size"}]
  - name: a repeat that loses nothing
    edit: [{old: "size: large", new: "colour: blue"}]
    severity: note
    unproved: nothing goes wrong
  - name: Flux's post-renderer reads it
    releases: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: demo, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
    severity: error
nearMisses:
  - name: one key in two maps
    edit: [{old: "data:\n  size: large", new: "binaryData:\n  data: AA=="}]
