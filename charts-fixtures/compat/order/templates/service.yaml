apiVersion: v1
kind: Service
metadata:
  name: guard
spec:
  selector: {app: guard}
  ports:
    - {port: 443, targetPort: 9443}
