apiVersion: v2
name: removed
version: 1.0.0
