apiVersion: v2
name: wrong-scope
version: 1.0.0
