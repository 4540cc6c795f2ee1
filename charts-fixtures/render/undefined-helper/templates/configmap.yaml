apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: plain
  {{- if .Values.tracing }}
  service: {{ include "web.fullname" . }}
  {{- end }}
