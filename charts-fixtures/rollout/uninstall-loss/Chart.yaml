apiVersion: v2
name: uninstall-loss
version: 1.0.0
