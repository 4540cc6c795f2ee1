show: [crds/widget.yaml]
fails:
  - name: the release's namespace in an annotation
    severity: warning
    cures:
      - name: the final text
        edit: [{old: "{{ .Release.Namespace }}", new: widgets}]
nearMisses:
  - name: the template of another program
    edit: [{old: .Release.Namespace, new: .labels.team}]
