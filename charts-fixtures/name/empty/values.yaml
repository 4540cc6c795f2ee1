metadata: {}
