apiVersion: v2
name: difference
version: 1.0.0
