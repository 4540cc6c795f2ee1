apiVersion: v2
name: not-served
version: 1.0.0
