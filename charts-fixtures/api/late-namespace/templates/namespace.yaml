apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace }}-tools
