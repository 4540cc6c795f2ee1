cache:
  enabled: true
