apiVersion: v2
name: shared-claim
version: 1.0.0
