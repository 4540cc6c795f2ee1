apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    metadata:
      labels: {app: seed}
    spec:
      restartPolicy: Never
      containers:
        - name: seed
          image: seed:1.0
          command: [sh, -c, "until nc -z db 80; do sleep 1; done; seed"]
