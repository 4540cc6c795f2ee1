apiVersion: v2
name: encoded-twice
version: 1.0.0
