apiVersion: v2
name: broad-anti-affinity
version: 1.0.0
