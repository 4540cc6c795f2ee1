apiVersion: example.com/v1
kind: Widget
metadata:
  name: main
  finalizers: [example.com/cleanup]
