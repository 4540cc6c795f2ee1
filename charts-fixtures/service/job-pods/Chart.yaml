apiVersion: v2
name: job-pods
version: 1.0.0
