apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  level: {{ .Values.logLevel }}
