fails:
  - name: a quoted key
    severity: note
    cures:
      - name: testing the key
        edit: [{old: "if .Values.colour | quote", new: "if .Values.colour"}]
  - name: a helper that prints false
    edit:
      - {old: ".Values.colour | quote }}\n  colour", new: "include \"on\" . }}\n  colour"}
      - {file: templates/_helpers.tpl, new: '{{ define "on" }}{{ if .Values.colour }}true{{ else }}false{{ end }}{{ end }}'}
    severity: note
nearMisses:
  - name: null stays empty under quote
    edit: [{file: values.yaml, new: "colour: null"}]
