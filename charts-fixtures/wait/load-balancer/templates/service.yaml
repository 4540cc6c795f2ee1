apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: {{ .Values.service.type }}
  externalIPs: {{ toJson .Values.service.externalIPs }}
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
