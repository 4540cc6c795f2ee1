apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    {{- toYaml .Values.annotations | nindent 4 }}
spec:
  type: {{ .Values.type }}
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
