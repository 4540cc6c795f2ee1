fails:
  - name: a function of Helm 4
    severity: error
    outcome: refused
    cause: function "mustToYaml" not defined
    byHelm: {"4": {}}
    cures:
      - name: doing without it
        edit: [{old: mustToYaml, new: toYaml}]
nearMisses:
  - name: a function that both have
    edit: [{old: mustToYaml, new: mustToJson}]
