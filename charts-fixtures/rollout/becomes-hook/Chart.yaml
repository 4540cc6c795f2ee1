apiVersion: v2
name: becomes-hook
version: 1.0.0
