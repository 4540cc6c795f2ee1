tls:
  enabled: false
  secretName: ""
