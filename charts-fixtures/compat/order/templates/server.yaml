apiVersion: apps/v1
kind: Deployment
metadata:
  name: guard
spec:
  selector:
    matchLabels: {app: guard}
  template:
    metadata:
      labels: {app: guard}
    spec:
      containers:
        - name: guard
          image: guard:1.0
