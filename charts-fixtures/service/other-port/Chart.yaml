apiVersion: v2
name: other-port
version: 1.0.0
