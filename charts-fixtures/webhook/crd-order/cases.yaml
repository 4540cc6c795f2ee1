fails:
  - name: the CRD is a template
    severity: error
    outcome: refused
    cause: &unknown no matches for kind "Widget"
    cures:
      - name: the folder crds
        edit: [&move {file: templates/crd.yaml, moveTo: crds/crd.yaml}]
      - name: a post-install hook
        edit: [{old: "name: first", new: "name: first\n  annotations:\n    helm.sh/hook: post-install"}]
  - name: an upgrade adds to the folder crds
    edit: [*move]
    steps: [{chart: previous}, {}]
    severity: error
    outcome: refused
    cause: *unknown
  - name: an upgrade changes the version in the folder crds
    edit: [*move]
    steps: [{}, {edit: [{old: "name: v1", new: "name: v2"}, {old: example.com/v1, new: example.com/v2}]}]
    severity: error
    outcome: refused
    cause: *unknown
  - name: the CRD is a pre-install hook
    edit: [{old: "name: widgets.example.com", new: "name: widgets.example.com\n  annotations:\n    helm.sh/hook: pre-install"}]
    severity: error
    outcome: refused
    cause: *unknown
nearMisses:
  - name: an upgrade adds the custom resource
    steps: [{edit: [{file: templates/widget.yaml, new: ""}]}, {}]
