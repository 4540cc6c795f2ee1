apiVersion: v2
name: unused-account
version: 1.0.0
