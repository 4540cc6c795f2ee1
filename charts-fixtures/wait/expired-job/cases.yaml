fails:
  - name: gone before the server is ready
    helm: ["4", "3"]
    severity: warning
    outcome: timeout
    cause: "(?i)job.*migrate.*not ?found"
    byHelm: {"3": {}}
    cures:
      - name: ten minutes
        edit: [{old: "Finished: 0", new: "Finished: 600"}]
nearMisses:
  - name: no wait
    wait: false
