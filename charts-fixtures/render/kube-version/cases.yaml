show: [Chart.yaml]
fails:
  - name: the range ends below the cluster
    severity: error
    outcome: refused
    cause: chart requires kubeVersion
    cures:
      - name: widening it
        edit: [{old: " <1.30.0-0", new: ""}]
nearMisses:
  - name: the range ends just above the cluster
    edit: [{old: "<1.30", new: "<1.35"}]
