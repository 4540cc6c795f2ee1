probe:
  httpGet: {path: /, port: 8080}
