apiVersion: v2
name: emptied-data
version: 1.0.0
