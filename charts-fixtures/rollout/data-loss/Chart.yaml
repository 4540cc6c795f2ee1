apiVersion: v2
name: data-loss
version: 1.0.0
