show: [templates/gadget.yaml, templates/webhook.yaml]
fails:
  - name: a kind that sorts before its webhook
    helm: ["3,4"]
    severity: note
    cures:
      - name: a post-install hook
        edit: [{old: "name: first", new: "name: first\n  annotations:\n    helm.sh/hook: post-install"}]
nearMisses:
  - name: the webhook is for another kind
    helm: ["3,4"]
    edit: [{old: "resources: [gadgets]", new: "resources: [widgets]"}]
