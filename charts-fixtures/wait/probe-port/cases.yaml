show: [templates/deployment.yaml]
fails:
  - name: a name that is not declared
    severity: error
    cures:
      - name: the declared one
        edit: [{old: "port: health", new: "port: http"}]
  - name: the Service's port
    edit: [{old: "port: health", new: "port: 80"}]
    severity: warning
  - name: a liveness probe, which never runs
    edit: [{old: readinessProbe, new: livenessProbe}]
    severity: warning
nearMisses:
  - name: a number that is not declared
    edit: [{old: "port: health", new: "port: 8081"}]
  - name: a liveness probe on the declared port
    edit: [{old: readinessProbe, new: livenessProbe}, {old: "port: health", new: "port: http"}]
