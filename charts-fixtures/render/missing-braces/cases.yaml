fails:
  - name: a key of the values
    severity: note
    cures:
      - name: the braces
        edit: [{old: "border: .Values.colour", new: "border: {{ .Values.colour }}"}]
nearMisses:
  - name: a variable of another program
    edit: [{old: "border: .Values.colour", new: "border: $theme.colour"}]
