apiVersion: example.com/v1
kind: Widget
metadata:
  name: first
spec:
  size: 1
  colours:
    {{- range .Values.colours }}
    - {{ . }}
    {{- end }}
