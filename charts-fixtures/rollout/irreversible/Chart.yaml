apiVersion: v2
name: irreversible
version: 1.0.0
