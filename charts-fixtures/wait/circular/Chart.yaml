apiVersion: v2
name: circular
version: 1.0.0
