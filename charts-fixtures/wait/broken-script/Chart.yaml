apiVersion: v2
name: broken-script
version: 1.0.0
