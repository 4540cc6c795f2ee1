{{- if .Values.priority }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ .Release.Name }}-high.example.com
value: 1000
{{- end }}
