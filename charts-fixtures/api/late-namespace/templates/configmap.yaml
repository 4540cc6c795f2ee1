apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: {{ .Release.Namespace }}-tools
  annotations:
    helm.sh/hook: pre-install
