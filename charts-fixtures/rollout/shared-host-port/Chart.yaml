apiVersion: v2
name: shared-host-port
version: 1.0.0
