apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  level: {{ if .Values.debug }}debug{{ else }}info{{ end }}
