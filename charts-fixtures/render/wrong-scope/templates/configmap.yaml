apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: plain
  {{- range .Values.sites }}
  {{ . }}: {{ .Values.domain }}
  {{- end }}
