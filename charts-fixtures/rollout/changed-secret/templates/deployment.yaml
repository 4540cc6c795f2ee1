apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
spec:
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      volumes:
        - name: store
          persistentVolumeClaim: {claimName: data}
      containers:
        - name: db
          image: db:1.0
          env:
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef: {name: db, key: password}
          volumeMounts:
            - {name: store, mountPath: /var/lib/store}
