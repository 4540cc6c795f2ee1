apiVersion: v2
name: only-hooks
version: 1.0.0
