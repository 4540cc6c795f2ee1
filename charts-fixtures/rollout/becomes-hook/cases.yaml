fails:
  - name: a pre-upgrade hook
    steps: [{}, {edit: [{old: "  name: settings\n", new: "  name: settings\n  annotations: {helm.sh/hook: pre-upgrade}\n"}]}]
    severity: warning
    cause: the number of ConfigMaps is 0
    cures:
      - name: the policy to keep it
        steps: [{}, {edit: [{old: "  name: settings\n", new: "  name: settings\n  annotations: {helm.sh/hook: pre-upgrade, helm.sh/resource-policy: keep}\n"}]}]
nearMisses:
  - name: a hook from the start
    edit: [{old: "  name: settings\n", new: "  name: settings\n  annotations: {helm.sh/hook: \"pre-install,pre-upgrade\"}\n"}]
    steps: [{}, {}]
