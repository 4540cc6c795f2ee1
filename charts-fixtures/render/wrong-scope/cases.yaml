fails:
  - name: inside a range over an empty list
    severity: note
    cures:
      - name: the top of the values
        edit: [{old: "{{ .Values.domain", new: "{{ $.Values.domain"}]
nearMisses:
  - name: inside an if
    edit: [{old: range .Values.sites, new: if .Values.sites}]
