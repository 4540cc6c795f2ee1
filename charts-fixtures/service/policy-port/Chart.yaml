apiVersion: v2
name: policy-port
version: 1.0.0
