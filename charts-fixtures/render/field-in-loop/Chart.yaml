apiVersion: v2
name: field-in-loop
version: 1.0.0
