apiVersion: v2
name: deleted-object
version: 1.0.0
