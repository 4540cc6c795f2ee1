fails:
  - name: a readiness probe
    severity: error
    cures:
      - name: no host
        edit: [{old: "host: 127.0.0.1, ", new: ""}]
  - name: a liveness probe
    edit: [{old: readinessProbe, new: livenessProbe}]
    severity: warning
nearMisses:
  - name: on the host network
    edit: [{old: "      containers:", new: "      hostNetwork: true\n      containers:"}]
