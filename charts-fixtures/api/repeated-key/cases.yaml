fails:
  - name: data is written twice
    severity: warning
    cause: ConfigMap settings holds \[size\]
    cures:
      - name: merging the two
        edit: [{old: "data:\n  size", new: "  size"}]
  - name: a repeat that loses nothing
    edit: [{old: "size: large", new: "colour: blue"}]
    severity: note
    unproved: nothing goes wrong
nearMisses:
  - name: one key in two maps
    edit: [{old: "data:\n  size: large", new: "binaryData:\n  data: AA=="}]
