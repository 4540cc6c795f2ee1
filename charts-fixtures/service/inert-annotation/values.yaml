type: ClusterIP
annotations: {}
