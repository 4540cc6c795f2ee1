{{- if .Values.guard }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-guard
spec:
  selector: {app: guard}
  ports:
    - {port: 443, targetPort: 9443}
---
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
{{- end }}
