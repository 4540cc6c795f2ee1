apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
  annotations:
    helm.sh/hook: post-install
