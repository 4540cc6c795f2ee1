apiVersion: v2
name: undefined-helper
version: 1.0.0
