apiVersion: v2
name: unmade-secret
version: 1.0.0
