apiVersion: v2
name: constant-checksum
version: 1.0.0
