apiVersion: v2
name: not-a-function
version: 1.0.0
