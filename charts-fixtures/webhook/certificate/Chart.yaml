apiVersion: v2
name: certificate
version: 1.0.0
