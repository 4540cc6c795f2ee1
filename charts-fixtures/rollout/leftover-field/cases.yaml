fails:
  - name: a StatefulSet moves from the default strategy to OnDelete
    steps:
      - {}
      - edit: [&ondelete {old: "  serviceName: db", new: "  serviceName: db\n  updateStrategy: {type: OnDelete}"}]
    severity: error
    outcome: refused
    cause: only allowed for updateStrategy
    cures:
      - name: writing the default out first
        steps:
          - {}
          - edit: [{old: "  serviceName: db", new: "  serviceName: db\n  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}"}]
          - edit: [*ondelete]
nearMisses:
  - name: OnDelete from the start
    edit: [*ondelete]
