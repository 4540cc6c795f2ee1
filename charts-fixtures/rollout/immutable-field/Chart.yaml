apiVersion: v2
name: immutable-field
version: 1.0.0
