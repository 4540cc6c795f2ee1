apiVersion: v2
name: late-dependency
version: 1.0.0
