fails:
  - name: a documented key that nothing reads
    severity: note
    cures:
      - name: removing it
        edit: [{old: "font: serif # for all pages\n", new: ""}]
nearMisses:
  - name: a branch that is not taken reads it
    edit: [{old: "data:", new: "data:\n  {{- if eq .Values.colour \"black\" }}\n  font: {{ .Values.font }}\n  {{- end }}"}]
  - name: a leftover that nothing describes
    edit: [{old: " # for all pages", new: ""}]
