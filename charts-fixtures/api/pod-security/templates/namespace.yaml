apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace }}-apps
  labels:
    pod-security.kubernetes.io/enforce: baseline
