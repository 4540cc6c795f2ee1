apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  database: {{ .Values.database | quote }}
