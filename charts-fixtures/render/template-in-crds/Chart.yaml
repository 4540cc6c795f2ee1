apiVersion: v2
name: template-in-crds
version: 1.0.0
