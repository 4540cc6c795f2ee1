fails:
  - name: from the default strategy
    steps: [{}, {edit: [{old: "strategy: {}", new: "strategy: {type: Recreate}"}]}]
    severity: error
    outcome: refused
    cause: &forbidden "rollingUpdate: Forbidden"
    byHelm: &patched {"3": {}}
    cures:
      - name: writing the rolling update out first
        steps:
          - {}
          - edit: [{old: "strategy: {}", new: "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"}]
          - edit: [{old: "strategy: {}", new: "strategy: {type: Recreate}"}]
  - name: from no strategy, with a null
    edit: [{old: "  strategy: {}\n", new: ""}]
    steps: [{}, {edit: [{old: "replicas: 1", new: "replicas: 1\n  strategy: {type: Recreate, rollingUpdate: null}"}]}]
    severity: error
    outcome: refused
    cause: *forbidden
    byHelm: *patched
  - name: from the type alone
    edit: [{old: "strategy: {}", new: "strategy: {type: RollingUpdate}"}]
    steps: [{}, {edit: [{old: RollingUpdate, new: Recreate}]}]
    severity: error
    outcome: refused
    cause: *forbidden
    byHelm: *patched
nearMisses:
  - name: from a rolling update that is partly written out
    edit: [{old: "strategy: {}", new: "strategy: {rollingUpdate: {maxSurge: 1}}"}]
    steps: [{}, {edit: [{old: "{rollingUpdate: {maxSurge: 1}}", new: "{type: Recreate}"}]}]
