apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  limits: {{ .Values.limits | quote }}
