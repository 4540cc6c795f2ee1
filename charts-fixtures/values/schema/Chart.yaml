apiVersion: v2
name: schema
version: 1.0.0
