fails:
  - name: a ConfigMap for each site
    severity: note
    cures:
      - name: a separator
        edit: [{old: "apiVersion", new: "---\napiVersion"}]
nearMisses:
  - name: a separator at the end
    edit: [{old: "{{- end", new: "---\n{{- end"}]
