fails:
  - name: a forced upgrade
    helm: ["4"]
    steps: [{}, {flags: [force]}]
    severity: error
    outcome: refused
    cause: cannot use server-side apply and force replace together
    cures:
      - name: forcing only the conflicts
        steps: [{}, {flags: [forceConflicts]}]
nearMisses:
  - name: Helm 3
    helm: ["3"]
    steps: [{}, {flags: [force]}]
