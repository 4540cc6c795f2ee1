apiVersion: batch/v1
kind: Job
metadata:
  name: setup
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: runner
      containers:
        - name: setup
          image: setup:1.0
