apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        checksum/settings: {{ tpl (print $.Template.BasePath "/settings.yaml") . | sha256sum }}
    spec:
      containers:
        - name: web
          image: web:1.0
          envFrom: [{configMapRef: {name: settings}}]
