fails:
  - name: a test without its hook
    severity: warning
    outcome: timeout
    cause: "Pod is not ready: .*/smoke-test"
    byHelm: {"4": {}}
    cures:
      - name: the hook
        edit: [{old: "name: smoke-test", new: "name: smoke-test\n  annotations:\n    helm.sh/hook: test"}]
nearMisses:
  - name: a Pod that keeps running
    edit: [{old: Never, new: Always}]
