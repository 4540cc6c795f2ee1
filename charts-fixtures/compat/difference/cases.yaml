fails:
  - name: a null among the defaults is printed
    helm: ["3,4"]
    severity: note
    cures:
      - name: leaving the null out
        edit: [{old: "  cpu: null\n", new: ""}]
nearMisses:
  - name: a null field equals an absent one
    helm: ["3,4"]
    edit: [{old: "\n  limits.json: {{ toJson .Values.limits | quote }}", new: " {{ toJson .Values.limits }}"}]
