apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
        - name: data
          {{- if .Values.persistence }}
          persistentVolumeClaim: {claimName: data}
          {{- else }}
          emptyDir: {}
          {{- end }}
      containers:
        - name: web
          image: web:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
