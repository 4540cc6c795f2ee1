apiVersion: batch/v1
kind: Job
metadata:
  name: restore
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: restore
          image: restore:1.0
