apiVersion: v2
name: not-ready
version: 1.0.0
