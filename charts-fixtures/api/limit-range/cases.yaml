fails:
  - name: a request above the default limit
    severity: error
    outcome: timeout
    cause: must be less than or equal to memory limit
    cures:
      - name: a limit of its own
        edit: [{old: "{memory: 512Mi}", new: "{memory: 512Mi}\n            limits: {memory: 512Mi}"}]
  - name: a limit above the maximum
    edit: [{old: "requests: {memory: 512Mi}", new: "limits: {memory: 2Gi}"}]
    severity: error
    outcome: timeout
    cause: maximum memory usage per Container
nearMisses:
  - name: a request below the default limit
    edit: [{old: 512Mi, new: 128Mi}]
