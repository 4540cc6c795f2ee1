apiVersion: example.com/v1
kind: Widgit
metadata:
  name: first
