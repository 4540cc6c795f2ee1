apiVersion: v2
name: finished-pod
version: 1.0.0
