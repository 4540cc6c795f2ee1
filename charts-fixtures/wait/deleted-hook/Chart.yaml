apiVersion: v2
name: deleted-hook
version: 1.0.0
