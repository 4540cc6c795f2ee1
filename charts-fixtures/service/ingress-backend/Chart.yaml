apiVersion: v2
name: ingress-backend
version: 1.0.0
