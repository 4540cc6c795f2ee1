fails:
  - name: a CRD among the templates
    severity: note
    cures:
      - name: keeping it
        edit: [{old: "\nspec:", new: "\n  annotations: {helm.sh/resource-policy: keep}\nspec:"}]
nearMisses:
  - name: a CRD in crds/
    edit: [{file: templates/crd.yaml, moveTo: crds/crd.yaml}]
