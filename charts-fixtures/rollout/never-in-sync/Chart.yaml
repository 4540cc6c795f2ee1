apiVersion: v2
name: never-in-sync
version: 1.0.0
