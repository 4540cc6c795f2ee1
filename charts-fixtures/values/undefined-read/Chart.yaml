apiVersion: v2
name: undefined-read
version: 1.0.0
