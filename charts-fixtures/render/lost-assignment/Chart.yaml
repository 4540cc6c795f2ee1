apiVersion: v2
name: lost-assignment
version: 1.0.0
