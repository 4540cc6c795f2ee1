apiVersion: v2
name: forbidden
version: 1.0.0
