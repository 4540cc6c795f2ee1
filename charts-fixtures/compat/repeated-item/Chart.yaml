apiVersion: v2
name: repeated-item
version: 1.0.0
