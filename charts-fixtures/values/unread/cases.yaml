fails:
  - name: a misspelt key
    values: "theme: {color: red}"
    severity: warning
    cures:
      - name: the chart's spelling
        values: "theme: {colour: red}"
  - name: dots in a file
    values: "theme.colour: red"
    severity: warning
nearMisses:
  - name: the map is used whole
    values: "theme: {color: red}"
    edit: [{old: .Values.theme.font, new: toJson .Values.theme}]
