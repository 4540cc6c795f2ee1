apiVersion: v2
name: invalid-alert
version: 1.0.0
