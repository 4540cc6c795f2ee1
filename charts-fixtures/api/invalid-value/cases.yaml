fails:
  - name: a request above its limit
    values: "memory: 2Gi"
    severity: error
    outcome: refused
    cause: must be less than or equal to memory limit
    cures:
      - name: a request within the limit
        values: "memory: 512Mi"
nearMisses:
  - name: the limit in another unit
    values: "memory: 1024Mi"
