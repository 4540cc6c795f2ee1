fails:
  - name: the singular
    severity: note
    cures:
      - name: the plural
        edit: [{old: "[configmap]", new: "[configmaps]"}]
  - name: two names in one item
    edit: [{old: "[configmap]", new: '["configmaps, secrets"]'}]
    severity: note
  - name: verbs as resources
    edit: [{old: "[configmap]", new: "[get, list]"}]
    severity: note
  - name: core for the empty group
    edit: [{old: "[configmap]", new: "[configmaps]"}, {old: '[""]', new: "[core]"}]
    severity: note
nearMisses:
  - name: the resource of another group
    edit: [{old: '[""]', new: "[example.com]"}]
