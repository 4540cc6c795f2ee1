show: [Chart.yaml, values.yaml]
fails:
  - name: the old name of the dependency
    severity: warning
    cures:
      - name: the key of values.yaml
        edit: [{old: redis.enabled, new: cache.enabled}]
nearMisses:
  - name: a second condition names it
    edit: [{old: "redis.enabled", new: '"redis.enabled,cache.enabled"'}]
