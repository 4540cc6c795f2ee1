apiVersion: v2
name: unknown-field
version: 1.0.0
