apiVersion: v2
name: unused-default
version: 1.0.0
