apiVersion: v2
name: force-replace
version: 1.0.0
