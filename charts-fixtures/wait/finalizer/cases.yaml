show: [templates/widget.yaml, templates/rbac.yaml]
fails:
  - name: a finalizer in the manifest
    severity: warning
    cures:
      - name: leaving the object to another release
        edit: [{file: templates/widget.yaml, moveTo: widget.txt}]
  - name: a role for finalizers
    edit: [{old: "  finalizers: [example.com/cleanup]\n", new: ""}, {old: "[widgets]", new: "[widgets, widgets/finalizers]"}]
    severity: note
nearMisses:
  - name: no finalizer
    edit: [{old: "  finalizers: [example.com/cleanup]\n", new: ""}]
