apiVersion: v2
name: invalid-yaml
version: 1.0.0
