apiVersion: v2
name: changed-secret
version: 1.0.0
