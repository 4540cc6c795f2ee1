apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  metrics: {{ .Values.metrics | default true | quote }}
