apiVersion: batch/v1
kind: Job
metadata:
  name: publish
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: publish
      containers:
        - name: publish
          image: publish:1.0
          command: [sh, -c, "kubectl label configmap settings ready=true"]
