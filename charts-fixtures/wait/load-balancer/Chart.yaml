apiVersion: v2
name: load-balancer
version: 1.0.0
