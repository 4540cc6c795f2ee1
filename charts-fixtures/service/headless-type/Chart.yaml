apiVersion: v2
name: headless-type
version: 1.0.0
