fails:
  - name: a space in place of the comma
    severity: warning
    cause: the number of ConfigMaps is 0
    cures:
      - name: a comma
        edit: [{old: pre-install pre-upgrade, new: "pre-install,pre-upgrade"}]
nearMisses:
  - name: a space after the comma
    edit: [{old: pre-install pre-upgrade, new: "pre-install, pre-upgrade"}]
