apiVersion: v2
name: no-backend
version: 1.0.0
