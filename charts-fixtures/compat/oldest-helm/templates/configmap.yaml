apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  scheme: {{ if and .Values.tls .Values.tls.enabled }}https{{ else }}http{{ end }}
