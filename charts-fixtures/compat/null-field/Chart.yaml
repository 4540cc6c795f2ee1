apiVersion: v2
name: null-field
version: 1.0.0
