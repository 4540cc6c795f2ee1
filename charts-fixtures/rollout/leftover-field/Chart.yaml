apiVersion: v2
name: leftover-field
version: 1.0.0
