apiVersion: v2
name: unstartable
version: 1.0.0
