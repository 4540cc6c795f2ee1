apiVersion: v2
name: invalid-config
version: 1.0.0
