apiVersion: v2
name: duplicate
version: 1.0.0
