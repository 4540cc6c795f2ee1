apiVersion: v2
name: indentation
version: 1.0.0
