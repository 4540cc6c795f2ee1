apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      restartPolicy: Never
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
      containers:
        - name: seed
          image: seed:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
