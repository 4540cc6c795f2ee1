fails:
  - name: only a CronJob mounts it
    cluster: {storageBinding: WaitForFirstConsumer}
    severity: error
    outcome: timeout
    cause: &consumer waiting for first consumer
    cures:
      - name: a hook
        edit: [{old: "  name: data\nspec", new: "  name: data\n  annotations:\n    helm.sh/hook: pre-install\nspec"}]
  - name: the binding is not known
    severity: warning
    outcome: timeout
    cause: *consumer
nearMisses:
  - name: a class that binds immediately
    cluster: {storageBinding: Immediate}
