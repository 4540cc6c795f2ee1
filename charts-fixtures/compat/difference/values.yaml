limits:
  cpu: null
  memory: 1Gi
