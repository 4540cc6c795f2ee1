apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: blue
data:
  size: large
