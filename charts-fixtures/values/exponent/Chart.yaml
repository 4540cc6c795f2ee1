apiVersion: v2
name: exponent
version: 1.0.0
