apiVersion: v2
name: target-port
version: 1.0.0
