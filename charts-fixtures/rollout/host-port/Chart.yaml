apiVersion: v2
name: edge
description: A proxy that takes traffic on a port of its node
version: 1.0.0
