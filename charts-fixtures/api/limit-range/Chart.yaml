apiVersion: v2
name: limit-range
version: 1.0.0
