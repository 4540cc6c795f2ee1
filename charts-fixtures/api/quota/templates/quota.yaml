apiVersion: v1
kind: ResourceQuota
metadata:
  name: cap
spec:
  hard:
    limits.memory: 1Gi
