apiVersion: v2
name: selector-mismatch
version: 1.0.0
