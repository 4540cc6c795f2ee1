apiVersion: v2
name: always-true
version: 1.0.0
