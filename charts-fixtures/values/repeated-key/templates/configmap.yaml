apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: {{ .Values.theme.colour | quote }}
  font: {{ .Values.theme.font | quote }}
