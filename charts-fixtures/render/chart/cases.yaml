show: [Chart.yaml]
fails:
  - name: no version
    edit: [{old: "version: 1.0.0", new: "appVersion: 1.0.0"}]
    severity: error
    outcome: refused
    cause: chart.metadata.version is required
    cures:
      - name: a version
        edit: [{old: "appVersion:", new: "version: 1.0.0\nappVersion:"}]
nearMisses:
  - name: a version of two parts
    edit: [{old: "version: 1.0.0", new: 'version: "1.0"'}]
