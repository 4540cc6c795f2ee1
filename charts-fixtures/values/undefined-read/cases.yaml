fails:
  - name: a key that has moved
    severity: note
    cures:
      - name: reading the new key
        edit: [{old: .Values.prefix, new: .Values.site.base}]
  - name: a field of a text
    edit: [{old: "{{ .Values.prefix }}", new: "{{ if .Values.deep }}{{ .Values.site.base.path }}{{ end }}"}]
    severity: note
nearMisses:
  - name: a key with a fallback
    edit: [{old: .Values.prefix, new: '.Values.prefix | default "/"'}]
  - name: a key in a comment
    edit: [{file: values.yaml, new: "site: {base: /shop}\n# prefix: /v1\n"}]
