apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: {{ .Values.service.type }}
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
