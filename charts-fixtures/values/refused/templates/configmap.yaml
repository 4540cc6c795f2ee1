apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  {{- if .Values.mail.enabled }}
  host: {{ required "set mail.host" .Values.mail.host }}
  {{- end }}
