apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web, chart: "{{ .Chart.Version }}"}
  template:
    metadata:
      labels: {app: web, chart: "{{ .Chart.Version }}"}
    spec:
      containers:
        - name: web
          image: web:1.0
