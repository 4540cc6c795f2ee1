fails:
  - name: nothing brings the CRD
    severity: note
    outcome: refused
    cause: no matches for kind "Widget"
    cures:
      - name: installing the CRD first
        steps: [{release: operator, chart: operator}, {}]
nearMisses:
  - name: the chart has the CRD
    edit: [{file: operator/crds/widgets.yaml, moveTo: crds/widgets.yaml}]
