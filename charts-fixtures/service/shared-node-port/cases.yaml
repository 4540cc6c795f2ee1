# The proof's runs share a cluster, so each that must get a port has its own, below those that the cluster gives out first.
fails:
  - name: one port for two Services
    severity: error
    outcome: refused
    cause: &taken port is already allocated
    cures:
      - name: letting the cluster choose
        values: "{adminPort: null, webPort: null}"
  - name: a Service is renamed
    helm: ["3"]
    values: "{adminPort: null, webPort: 30011}"
    steps: [{}, {edit: [{old: "name: web", new: "name: site"}]}]
    severity: error
    outcome: refused
    cause: *taken
  - name: a Service is renamed under server-side apply
    helm: ["4"]
    values: "{adminPort: null, webPort: 30012}"
    steps: [{}, {edit: [{old: "name: web", new: "name: site"}]}]
    severity: error
    outcome: refused
    cause: *taken
nearMisses:
  - name: a Service keeps its port through an upgrade
    helm: ["4"]
    values: "{adminPort: 30013, webPort: 30014}"
    steps: [{}, {edit: [{old: "port: 80", new: "port: 81"}]}]
