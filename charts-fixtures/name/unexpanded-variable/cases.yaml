fails:
  - name: the wrong order
    severity: warning
    cures:
      - name: declaring it first
        edit: [{old: "            - {name: SITE, value: shop}\n", new: ""}, {old: "env:\n", new: "env:\n            - {name: SITE, value: shop}\n"}]
nearMisses:
  - name: the reference is escaped
    edit: [{old: "/$(SITE)", new: "/$$(SITE)"}]
