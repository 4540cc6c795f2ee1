fails:
  - name: the key is spelt otherwise
    severity: error
    cures:
      - name: adding it
        edit: [{old: "color: blue", new: "color: blue\n  colour: blue"}]
nearMisses:
  - name: the reference is optional
    edit: [{old: "key: colour", new: "key: colour, optional: true"}]
