apiVersion: v2
name: expired-job
version: 1.0.0
