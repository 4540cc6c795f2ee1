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
      {{- if .Values.cache }}
      volumes:
        - {name: cache, emptyDir: {}}
      {{- end }}
      containers:
        - name: web
          image: web:1.0
          volumeMounts:
            - {name: cache, mountPath: /cache}
