apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  ports:
    - {name: main, port: 80, nodePort: 8080}
