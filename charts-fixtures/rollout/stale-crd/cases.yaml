show: [crds/widgets.yaml]
fails:
  - name: a new CRD that the operator watches
    steps: [{edit: [{file: crds/widgets.yaml, moveTo: later.txt}]}, {}]
    severity: warning
    cures:
      - name: a cluster that has it before the upgrade
        steps: [{}, {}]
  - name: another schema
    steps: [{}, {edit: [{old: "{type: object,", new: "{type: object, description: A widget,"}]}]
    severity: note
nearMisses:
  - name: a new CRD among the templates
    steps:
      - edit: [{file: crds/widgets.yaml, moveTo: later.txt}]
      - edit: [{file: crds/widgets.yaml, moveTo: templates/widgets.yaml}]
