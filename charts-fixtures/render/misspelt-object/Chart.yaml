apiVersion: v2
name: misspelt-object
version: 1.0.0
