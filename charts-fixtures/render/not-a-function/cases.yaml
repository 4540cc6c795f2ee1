fails:
  - name: and between its arguments
    severity: note
    cures:
      - name: the function first
        edit: [{old: ".Values.colour and", new: "and .Values.colour"}]
nearMisses:
  - name: a method of the dot
    edit: [{old: ".Values.colour and .Values.font", new: '.Files.Get "font"'}]
