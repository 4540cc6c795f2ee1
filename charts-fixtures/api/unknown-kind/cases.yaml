fails:
  - name: a misspelt kind
    severity: warning
    outcome: refused
    cause: no matches for kind "Widgit"
    cures:
      - name: the right spelling
        edit: [&spelt {old: Widgit, new: Widget}]
  - name: the chart has the CRD, and does not install it
    edit: [*spelt, {file: crds/widgets.yaml, moveTo: files/widgets.yaml}]
    severity: note
    outcome: refused
    cause: no matches for kind "Widget"
nearMisses:
  - name: the kind of an operator that the chart builds on
    edit: [{old: "apiVersion: example.com/v1", new: "apiVersion: other.example.com/v1"}]
    unproved: it needs that operator
