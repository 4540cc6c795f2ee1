apiVersion: v2
name: probe-port
version: 1.0.0
