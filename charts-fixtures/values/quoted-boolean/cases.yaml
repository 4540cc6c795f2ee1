fails:
  - name: false in quotes
    values: 'debug: "false"'
    severity: warning
    cures:
      - name: no quotes
        values: "debug: false"
nearMisses:
  - name: the template compares the text
    values: 'debug: "false"'
    edit: [{old: if .Values.debug, new: if eq (toString .Values.debug) "true"}]
