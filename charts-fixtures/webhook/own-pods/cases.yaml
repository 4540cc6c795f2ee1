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
  - name: an upgrade with Recreate
    # The install would be a race, so the webhook is strict only from the second step, and the third restarts its server.
    edit:
      - {old: "  selector:\n    matchLabels", new: "  strategy: {type: Recreate}\n  selector:\n    matchLabels"}
      - {old: "failurePolicy: Fail", new: "failurePolicy: {{ if .Release.IsInstall }}Ignore{{ else }}Fail{{ end }}"}
      - {old: "guard:1.0", new: "guard:{{ if eq .Release.Revision 3 }}1.1{{ else }}1.0{{ end }}"}
    steps: [{}, {}, {}]
    severity: error
    outcome: timeout
    cause: failed calling webhook
nearMisses:
  - name: the webhook may fail
    edit: [{old: "failurePolicy: Fail", new: "failurePolicy: Ignore"}]
