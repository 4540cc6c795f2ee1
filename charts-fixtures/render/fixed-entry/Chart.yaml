apiVersion: v2
name: fixed-entry
version: 1.0.0
