apiVersion: v2
name: quota
version: 1.0.0
