fails:
  - name: ReadWriteOncePod, even with a spare node
    cluster: {nodes: 2}
    steps: &upgrade [{}, {edit: [{old: "web:1.0", new: "web:1.1"}]}]
    severity: error
    outcome: timeout
    cause: ReadWriteOncePod access mode
    cures:
      - name: Recreate
        edit: [{old: "replicas: 1", new: "replicas: 1\n  strategy: {type: Recreate}"}]
      - name: no surge, from the upgrade on
        steps:
          - {}
          - edit:
              - {old: "web:1.0", new: "web:1.1"}
              - {old: "replicas: 1", new: "replicas: 1\n  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"}
  - name: ReadWriteOnce on several nodes
    cluster: {nodes: 2}
    edit: &once [{old: ReadWriteOncePod, new: ReadWriteOnce}]
    severity: warning
    unproved: only a real volume refuses a second node
nearMisses:
  - name: ReadWriteOnce on one node
    cluster: {nodes: 1}
    edit: *once
    steps: *upgrade
