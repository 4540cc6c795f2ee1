apiVersion: v2
name: missing-braces
version: 1.0.0
