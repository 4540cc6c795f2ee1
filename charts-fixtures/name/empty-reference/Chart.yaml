apiVersion: v2
name: empty-reference
version: 1.0.0
