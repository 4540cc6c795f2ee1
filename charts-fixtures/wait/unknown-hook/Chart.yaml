apiVersion: v2
name: unknown-hook
version: 1.0.0
