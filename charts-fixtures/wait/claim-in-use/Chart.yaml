apiVersion: v2
name: claim-in-use
version: 1.0.0
