apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  {{- if or .Values.colour (.Values.colour and .Values.font) }}
  font: {{ .Values.font }}
  {{- end }}
