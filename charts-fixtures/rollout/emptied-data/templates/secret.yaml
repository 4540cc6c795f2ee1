apiVersion: v1
kind: Secret
metadata:
  name: serving-tls
data:
