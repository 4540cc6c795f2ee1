fails:
  - name: two releases of a chart with a ClusterRole
    steps: [{release: blue}, {release: green}]
    severity: error
    outcome: refused
    cause: invalid ownership metadata
    cures:
      - name: the release's name
        edit: [{old: "name: reader", new: "name: {{ .Release.Name }}-reader"}]
nearMisses:
  - name: one release twice
    steps: [{release: blue}, {release: blue}]
