apiVersion: v2
name: too-many-pods
version: 1.0.0
