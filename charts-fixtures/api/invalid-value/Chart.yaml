apiVersion: v2
name: invalid-value
version: 1.0.0
