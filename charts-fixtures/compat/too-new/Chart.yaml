apiVersion: v2
name: too-new
version: 1.0.0
