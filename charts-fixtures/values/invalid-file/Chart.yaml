apiVersion: v2
name: invalid-file
version: 1.0.0
