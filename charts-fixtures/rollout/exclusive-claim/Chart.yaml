apiVersion: v2
name: exclusive-claim
version: 1.0.0
