apiVersion: v2
name: uninstall
version: 1.0.0
