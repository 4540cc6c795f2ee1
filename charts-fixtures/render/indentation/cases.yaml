fails:
  - name: no nindent
    severity: note
    cures:
      - name: nindent
        edit: [&nindent {old: "{{ toYaml .Values.colours }}", new: "{{- toYaml .Values.colours | nindent 2 }}"}]
  - name: spaces before indent
    edit: [{old: "colours }}", new: "colours | indent 2 }}"}]
    severity: note
  - name: level with its field, behind a toggle
    edit: [*nindent, {old: "nindent 2", new: "nindent 0"}, {old: "\ndata:", new: "\n{{- if .Values.themed }}\ndata:"}, {old: "nindent 0 }}", new: "nindent 0 }}\n{{- end }}"}]
    severity: note
nearMisses:
  - name: a text of one line
    edit: [{old: "{text: black}", new: black}, {old: "{{ toYaml", new: "text: {{ toYaml"}]
