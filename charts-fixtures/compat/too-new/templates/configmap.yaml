apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  {{- mustToYaml .Values.settings | nindent 2 }}
