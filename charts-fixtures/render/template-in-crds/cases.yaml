show: [crds/widget.yaml]
fails:
  - name: the release's namespace in an annotation
    severity: warning
    cures:
      - name: the final text
        edit: [{old: "{{ .Release.Namespace }}", new: widgets}]
  - name: a value
    edit: [{old: .Release.Namespace, new: .Values.namespace}]
    severity: warning
  - name: a helper
    edit: [{old: '"{{ .Release.Namespace }}/webhook"', new: "'{{ include \"issuer\" . }}'"}]
    severity: warning
nearMisses:
  - name: the template of another program
    edit: [{old: .Release.Namespace, new: .labels.team}]
