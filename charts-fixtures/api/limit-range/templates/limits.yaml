apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
spec:
  limits:
    - type: Container
      default: {memory: 256Mi}
      max: {memory: 1Gi}
