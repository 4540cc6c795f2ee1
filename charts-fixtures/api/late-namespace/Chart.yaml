apiVersion: v2
name: late-namespace
version: 1.0.0
