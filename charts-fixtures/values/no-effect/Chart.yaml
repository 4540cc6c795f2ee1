apiVersion: v2
name: no-effect
version: 1.0.0
