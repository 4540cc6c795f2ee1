apiVersion: v2
name: vendor-version
version: 1.0.0
