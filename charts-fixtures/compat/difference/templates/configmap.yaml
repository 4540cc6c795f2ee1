apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  limits.json: {{ toJson .Values.limits | quote }}
