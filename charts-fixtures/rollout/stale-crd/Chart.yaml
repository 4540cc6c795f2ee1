apiVersion: v2
name: stale-crd
version: 1.0.0
