apiVersion: v2
name: no-storage-class
version: 1.0.0
