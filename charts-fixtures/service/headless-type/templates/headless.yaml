apiVersion: v1
kind: Service
metadata:
  name: web-headless
spec:
  type: {{ .Values.service.type }}
  clusterIP: None
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
