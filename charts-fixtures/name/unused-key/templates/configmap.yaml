apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  colour: blue
  font: serif
  size: large
  theme: dark
