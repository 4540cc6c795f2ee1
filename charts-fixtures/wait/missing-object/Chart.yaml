apiVersion: v2
name: missing-object
version: 1.0.0
