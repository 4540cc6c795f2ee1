apiVersion: v2
name: wrong-shape
version: 1.0.0
