apiVersion: v2
name: invalid
version: 1.0.0
