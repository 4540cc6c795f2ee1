apiVersion: v2
name: shared-node-port
version: 1.0.0
