apiVersion: v2
name: anti-affinity
version: 1.0.0
