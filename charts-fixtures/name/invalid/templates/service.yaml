apiVersion: v1
kind: Service
metadata:
  name: {{ .Values.name }}-metrics
spec:
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
