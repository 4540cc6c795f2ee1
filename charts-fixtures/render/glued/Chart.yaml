apiVersion: v2
name: glued
version: 1.0.0
