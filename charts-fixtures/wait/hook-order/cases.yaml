fails:
  - name: a pre-install hook runs as a regular ServiceAccount
    severity: error
    outcome: timeout
    cause: &missing serviceaccount "runner" not found
    cures:
      - name: a hook with a lower weight
        edit:
          - old: "  name: runner"
            new: "  name: runner\n  annotations:\n    helm.sh/hook: pre-install\n    helm.sh/hook-weight: \"-1\""
      - name: running after the install
        edit: [{old: pre-install, new: post-install}]
  - name: equal weights, and the Job's name sorts first
    wait: false
    edit: [&hook {old: "  name: runner", new: "  name: runner\n  annotations:\n    helm.sh/hook: pre-install"}]
    severity: error
    outcome: timeout
    cause: *missing
  - name: a pre-install hook has a regular PriorityClass
    edit:
      - {old: "serviceAccountName: runner", new: "priorityClassName: hook-order"}
      - file: templates/priorityclass.yaml
        new: "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: hook-order}, value: 10}"
    severity: error
    outcome: timeout
    cause: no PriorityClass with name hook-order
nearMisses:
  - name: equal weights, and the Job's name sorts last
    edit: [*hook, {old: migrate, new: setup}]
  - name: a pre-upgrade hook finds what the install made
    edit: [{old: pre-install, new: pre-upgrade}]
    steps: [{}, {}]
