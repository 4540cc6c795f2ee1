apiVersion: v2
name: node-port-range
version: 1.0.0
