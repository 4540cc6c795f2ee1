{{- range $part := .Values.parts }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $part }}
data:
  content: "{{ range until 9000 }}{{ print $part . | sha256sum }}{{ end }}"
{{- end }}
