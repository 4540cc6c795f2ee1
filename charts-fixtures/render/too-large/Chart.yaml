apiVersion: v2
name: too-large
version: 1.0.0
