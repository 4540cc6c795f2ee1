apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: hook-succeeded
