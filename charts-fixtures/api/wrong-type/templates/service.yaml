apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    prometheus.io/port: {{ .Values.metricsPort }}
spec:
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
