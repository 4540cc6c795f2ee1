apiVersion: v2
name: no-pods
version: 1.0.0
