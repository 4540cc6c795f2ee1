apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: metrics
spec:
  selector:
    matchLabels: {app: metrics}
  template:
    metadata:
      labels: {app: metrics}
    spec:
      nodeSelector: {example.com/pool: main}
      containers:
        - name: metrics
          image: metrics:1.0
          ports:
            - {containerPort: 9100, hostPort: 9100}
