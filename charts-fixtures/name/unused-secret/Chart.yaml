apiVersion: v2
name: unused-secret
version: 1.0.0
