apiVersion: v2
name: oldest-helm
version: 1.0.0
