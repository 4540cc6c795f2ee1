apiVersion: v2
name: missing-class
version: 1.0.0
