apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: plain
  {{- if .Values.cache }}
  cache: redis:6379
  {{- end }}
