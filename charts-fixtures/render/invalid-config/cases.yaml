fails:
  - name: two keys on one line
    severity: note
    cures:
      - name: a line for each
        edit: [{old: " queue", new: "\n    queue"}]
nearMisses:
  - name: a template of the program's own
    edit: [{old: "workers: 2", new: "workers: ${WORKERS}"}]
