apiVersion: v2
name: unexpanded-variable
version: 1.0.0
