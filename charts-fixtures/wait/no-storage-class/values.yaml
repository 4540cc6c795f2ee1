persistence: true
