apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: {{ .Values.colour }}
  {{- if .Values.font -}}
  font: {{ .Values.font }}
  {{- end }}
