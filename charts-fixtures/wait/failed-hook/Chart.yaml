apiVersion: v2
name: failed-hook
version: 1.0.0
