limits:
  uploads: 5
