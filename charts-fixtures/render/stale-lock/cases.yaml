show: [chart/Chart.yaml, chart/Chart.lock]
fails:
  - name: Chart.yaml was raised without the lock
    severity: error
    cures:
      - name: updating the lock
        edit: [{old: 0.9.0, new: 1.0.0}]
nearMisses:
  - name: the lock is within the range
    edit: [{old: "version: 1.0.0, repository", new: "version: '>=0.9.0', repository"}]
