apiVersion: v2
name: inert-annotation
version: 1.0.0
