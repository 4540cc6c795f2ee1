apiVersion: v2
name: unmounted-volume
version: 1.0.0
