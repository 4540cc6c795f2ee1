fails:
  - name: args inside the loop
    severity: note
    cures:
      - name: moving the field out
        edit: [{old: "{{- range .Values.flags }}\n          args:", new: "args:\n          {{- range .Values.flags }}"}]
nearMisses:
  - name: a field of each item
    edit: [{old: "{{- range .Values.flags }}\n          args:\n            - {{ . }}", new: "env:\n          {{- range .Values.flags }}\n            - name: FLAG\n              value: {{ . }}"}]
