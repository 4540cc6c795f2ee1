apiVersion: v2
name: exclusive-fields
version: 1.0.0
