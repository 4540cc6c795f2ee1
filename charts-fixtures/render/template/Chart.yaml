apiVersion: v2
name: template
version: 1.0.0
