apiVersion: v2
name: swapped-default
version: 1.0.0
