apiVersion: v2
name: unknown-resource
version: 1.0.0
