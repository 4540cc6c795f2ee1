apiVersion: v2
name: unknown-kind
version: 1.0.0
