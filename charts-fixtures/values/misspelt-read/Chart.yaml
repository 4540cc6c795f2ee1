apiVersion: v2
name: misspelt-read
version: 1.0.0
