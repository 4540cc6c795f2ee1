apiVersion: v2
name: dead-condition
version: 1.0.0
dependencies:
  - {name: cache, version: 1.0.0, condition: redis.enabled}
