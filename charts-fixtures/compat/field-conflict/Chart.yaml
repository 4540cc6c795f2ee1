apiVersion: v2
name: field-conflict
version: 1.0.0
