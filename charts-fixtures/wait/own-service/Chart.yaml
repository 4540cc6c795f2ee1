apiVersion: v2
name: own-service
version: 1.0.0
