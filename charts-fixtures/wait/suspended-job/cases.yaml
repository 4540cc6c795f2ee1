fails:
  - name: a regular Job
    helm: ["4", "3"]
    severity: error
    outcome: timeout
    cause: &suspended "(?i)job.*restore"
    byHelm: {"3": {outcome: stuck, cause: Job restore is not complete}}
    cures:
      - name: removing the field
        edit: [{old: "  suspend: true\n", new: ""}]
  - name: a hook
    edit: [{old: "  name: restore\nspec", new: "  name: restore\n  annotations: {helm.sh/hook: post-install}\nspec"}]
    severity: error
    outcome: timeout
    cause: *suspended
nearMisses:
  - name: the field is false
    edit: [{old: "suspend: true", new: "suspend: false"}]
