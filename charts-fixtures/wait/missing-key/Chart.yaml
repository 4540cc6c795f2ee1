apiVersion: v2
name: missing-key
version: 1.0.0
