fails:
  - name: a unit that does not exist
    severity: warning
    cures:
      - name: minutes
        edit: [{old: 5min, new: 5m}]
nearMisses:
  - name: two units
    edit: [{old: 5min, new: 1h5m}]
