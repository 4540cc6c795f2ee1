apiVersion: v2
name: on-delete
version: 1.0.0
