apiVersion: v2
name: broken-reference
version: 1.0.0
