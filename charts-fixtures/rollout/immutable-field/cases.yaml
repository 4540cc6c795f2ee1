fails:
  - name: the chart's version in the selector
    steps: [{}, {untold: true, edit: &newVersion [{old: "version: 1.0.0", new: "version: 1.1.0"}]}]
    severity: warning
    outcome: refused
    cause: &immutable "spec.selector: .*field is immutable"
    cures:
      - name: leaving it out
        edit: [{old: "matchLabels: {app: web, chart: \"{{ .Chart.Version }}\"}", new: "matchLabels: {app: web}"}]
  - name: a declared upgrade
    steps: [{}, {edit: *newVersion}]
    severity: error
    outcome: refused
    cause: *immutable
nearMisses:
  - name: the name of the chart, which stays
    edit: [{old: .Chart.Version, new: .Chart.Name}]
    steps: [{}, {edit: *newVersion}]
