apiVersion: v2
name: own-pods
version: 1.0.0
