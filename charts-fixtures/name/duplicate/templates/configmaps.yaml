{{- range list "web" "worker" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-%s" $.Values.name . | trunc 63 }}
data:
  {{ . }}: enabled
{{- end }}
