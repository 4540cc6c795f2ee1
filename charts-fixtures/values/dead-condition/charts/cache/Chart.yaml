apiVersion: v2
name: cache
version: 1.0.0
