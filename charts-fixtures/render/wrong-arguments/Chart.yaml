apiVersion: v2
name: wrong-arguments
version: 1.0.0
