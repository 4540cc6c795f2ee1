apiVersion: v2
name: swallowed-zero
version: 1.0.0
