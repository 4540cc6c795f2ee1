apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  {{- range .Values.queues }}
  {{ . }}: {{ .Values.workers | quote }}
  {{- end }}
