service:
  port: 80
metrics:
  enabled: false
  port: 9090
