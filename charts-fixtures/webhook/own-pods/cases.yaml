show: [templates/webhook.yaml]
fails:
  - name: the webhook is registered first
    edit: [{old: "name: guard.example.com", new: "name: guard.example.com\n  annotations:\n    helm.sh/hook: pre-install"}]
    severity: error
    outcome: timeout
    cause: failed calling webhook
    cures:
      - name: an objectSelector
        edit:
          - old: "    rules:"
            new: "    objectSelector:\n      matchExpressions:\n        - {key: app, operator: NotIn, values: [guard]}\n    rules:"
  - name: the first pod may be in time
    severity: warning
    unproved: it is a race
nearMisses:
  - name: the webhook may fail
    edit: [{old: "failurePolicy: Fail", new: "failurePolicy: Ignore"}]
