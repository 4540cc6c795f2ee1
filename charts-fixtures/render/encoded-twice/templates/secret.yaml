apiVersion: v1
kind: Secret
metadata:
  name: motto
data:
  motto: {{ .Values.motto | quote | b64enc }}
