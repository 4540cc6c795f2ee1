apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels: {app: logs}
  template:
    metadata:
      labels: {app: logs}
    spec:
      nodeSelector: {example.com/pool: main}
      containers:
        - name: logs
          image: logs:1.0
          ports:
            - {containerPort: 9100, hostPort: 9100}
