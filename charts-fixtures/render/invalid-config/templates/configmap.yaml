apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.yaml: |
    workers: 2 queue: 10
