fails:
  - name: a space in place of the comma
    severity: warning
    cause: there is no ConfigMap
    cures:
      - name: a comma
        edit: [{old: pre-install pre-upgrade, new: "pre-install,pre-upgrade"}]
nearMisses:
  - name: a space after the comma
    edit: [{old: pre-install pre-upgrade, new: "pre-install, pre-upgrade"}]
