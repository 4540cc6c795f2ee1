apiVersion: batch/v1
kind: Job
metadata:
  name: publish
  annotations:
    helm.sh/hook: post-install,post-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: publish
      containers:
        - name: publish
          image: publish:1.0
          command: [sh, -c, "kubectl create secret generic keys --from-file=/keys"]
