fails:
  - name: a quoted key
    severity: note
    cures:
      - name: testing the key
        edit: [{old: "if .Values.colour | quote", new: "if .Values.colour"}]
nearMisses:
  - name: null stays empty under quote
    edit: [{file: values.yaml, new: "colour: null"}]
