mail:
  enabled: false
  host: ""
