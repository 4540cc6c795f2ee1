apiVersion: v2
name: crd-order
version: 0.9.0
