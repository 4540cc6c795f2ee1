apiVersion: v2
name: wrong-address
version: 1.0.0
