apiVersion: v2
name: dangling-reference
version: 1.0.0
