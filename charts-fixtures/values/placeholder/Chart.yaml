apiVersion: v2
name: placeholder
version: 1.0.0
