apiVersion: v2
name: finalizer
version: 1.0.0
