apiVersion: v2
name: probe-host
version: 1.0.0
