apiVersion: v2
name: already-exists
version: 1.0.0
