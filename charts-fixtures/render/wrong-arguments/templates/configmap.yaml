apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  size: large
  {{- if or .Values.quiet not .Values.loud }}
  level: error
  {{- end }}
