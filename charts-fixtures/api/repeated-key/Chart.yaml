apiVersion: v2
name: repeated-key
version: 1.0.0
