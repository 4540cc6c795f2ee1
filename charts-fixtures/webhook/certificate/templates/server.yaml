apiVersion: apps/v1
kind: Deployment
metadata:
  name: check
spec:
  selector:
    matchLabels: {app: check}
  template:
    metadata:
      labels: {app: check}
    spec:
      volumes:
        - name: serving
          secret: {secretName: tls}
      containers:
        - name: check
          image: check:1.0
          volumeMounts:
            - {name: serving, mountPath: /tls}
---
apiVersion: v1
kind: Service
metadata:
  name: check
spec:
  selector: {app: check}
  ports: [{port: 443}]
