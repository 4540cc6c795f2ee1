{{- $level := "info" }}
{{- if .Values.verbose }}
{{- $level := "debug" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  level: {{ $level }}
