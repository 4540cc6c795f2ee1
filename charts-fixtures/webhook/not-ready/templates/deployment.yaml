apiVersion: apps/v1
kind: Deployment
metadata:
  name: guard
spec:
  replicas: 1
  selector:
    matchLabels: {app: guard}
  template:
    metadata:
      labels: {app: guard}
    spec:
      containers:
        - name: guard
          image: guard:1.0
          readinessProbe:
            tcpSocket: {port: 9443}
            initialDelaySeconds: 15
