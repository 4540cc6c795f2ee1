apiVersion: v2
name: suspended-job
version: 1.0.0
