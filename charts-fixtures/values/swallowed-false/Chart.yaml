apiVersion: v2
name: swallowed-false
version: 1.0.0
