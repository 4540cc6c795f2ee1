apiVersion: v2
name: no-separator
version: 1.0.0
