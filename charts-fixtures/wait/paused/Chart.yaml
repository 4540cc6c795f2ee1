apiVersion: v2
name: paused
version: 1.0.0
