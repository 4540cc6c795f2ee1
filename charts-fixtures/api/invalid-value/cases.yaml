fails:
  - name: a request above its limit
    values: "memory: 2Gi"
    severity: error
    outcome: refused
    cause: must be less than or equal to memory limit
    cures:
      - name: a request within the limit
        values: "memory: 512Mi"
  - name: a null as the limit
    edit: [{old: "memory: 1Gi", new: "memory: null"}]
    severity: error
    outcome: refused
    cause: must be less than or equal to memory limit of 0
nearMisses:
  - name: the limit in another unit
    values: "memory: 1024Mi"
