apiVersion: v2
name: unmounted-claim
version: 1.0.0
