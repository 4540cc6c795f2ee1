apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  issuer: {{ default .Values.issuer "selfsigned" }}
