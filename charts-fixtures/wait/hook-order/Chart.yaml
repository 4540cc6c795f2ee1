apiVersion: v2
name: hook-order
version: 1.0.0
