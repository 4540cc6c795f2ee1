apiVersion: v2
name: unused-key
version: 1.0.0
