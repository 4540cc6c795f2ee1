apiVersion: v2
name: pod-security
version: 1.0.0
