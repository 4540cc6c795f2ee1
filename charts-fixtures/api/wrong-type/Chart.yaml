apiVersion: v2
name: wrong-type
version: 1.0.0
