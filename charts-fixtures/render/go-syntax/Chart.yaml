apiVersion: v2
name: go-syntax
version: 1.0.0
