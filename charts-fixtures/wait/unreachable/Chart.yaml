apiVersion: v2
name: unreachable
version: 1.0.0
