apiVersion: example.com/v1
kind: Gadget
metadata:
  name: first
