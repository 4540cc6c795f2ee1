apiVersion: v2
name: altered-version
version: 1.0.0
