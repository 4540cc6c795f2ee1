apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  checksum: {{ .Release.Name | sha512sum }}
