apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  base: {{ .Values.site.base }}
  health: {{ .Values.prefix }}/health
