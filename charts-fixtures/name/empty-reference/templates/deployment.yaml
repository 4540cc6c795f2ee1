apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      {{- if .Values.tls.enabled }}
      volumes:
        - name: tls
          secret:
            optional: true
            secretName: {{ .Values.tls.secretName | quote }}
      {{- end }}
      containers:
        - name: web
          image: web:1.0
