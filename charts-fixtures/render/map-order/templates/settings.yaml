apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  sites: |
    {{- range keys .Values.sites }}
    - {{ . }}
    {{- end }}
