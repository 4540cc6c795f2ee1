apiVersion: v2
name: to-recreate
version: 1.0.0
