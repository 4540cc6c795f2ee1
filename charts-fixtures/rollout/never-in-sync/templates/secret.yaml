apiVersion: v1
kind: Secret
metadata:
  name: token
data:
  token: {{ randAlphaNum 16 | b64enc }}
