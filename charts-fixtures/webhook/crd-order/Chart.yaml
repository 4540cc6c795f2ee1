apiVersion: v2
name: crd-order
version: 1.0.0
