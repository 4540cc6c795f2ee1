apiVersion: v2
name: map-order
version: 1.0.0
