fails:
  - name: a documented key that nothing reads
    severity: note
    cures:
      - name: removing it
        edit: [{old: "font: serif\n", new: ""}]
nearMisses:
  - name: a branch that is not taken reads it
    edit: [{old: "data:", new: "data:\n  {{- if eq .Values.colour \"black\" }}\n  font: {{ .Values.font }}\n  {{- end }}"}]
