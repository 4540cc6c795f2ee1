{{- range .Values.sites }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ . }}
{{- end }}
