apiVersion: v2
name: ignored-toggle
version: 1.0.0
