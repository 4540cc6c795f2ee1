apiVersion: v2
name: endless-job
version: 1.0.0
