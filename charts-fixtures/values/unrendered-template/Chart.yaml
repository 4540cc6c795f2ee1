apiVersion: v2
name: unrendered-template
version: 1.0.0
