apiVersion: v2
name: missing-volume
version: 1.0.0
