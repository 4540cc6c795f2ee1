fails:
  - name: the singular
    severity: note
    cures:
      - name: the plural
        edit: [{old: "[configmap]", new: "[configmaps]"}]
nearMisses:
  - name: the resource of another group
    edit: [{old: '[""]', new: "[example.com]"}]
