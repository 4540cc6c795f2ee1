apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  size: large
  {{- if .Values.colour | quote }}
  colour: {{ .Values.colour | quote }}
  {{- end }}
