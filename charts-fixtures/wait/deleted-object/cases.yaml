fails:
  - name: the account becomes a hook
    steps:
      - {}
      - edit:
          - {old: "  name: keys\n", new: "  name: keys\n  annotations: {helm.sh/hook: pre-upgrade}\n"}
          - &newImage {old: "web:1.0", new: "web:1.1"}
    severity: error
    outcome: timeout
    cause: serviceaccount "keys" not found
    cures:
      - name: leaving it regular
        steps: [{}, {edit: [*newImage]}]
  - name: rendered only if it is not found
    edit:
      - {file: templates/account.yaml, old: "apiVersion", new: "{{- if not (lookup \"v1\" \"ServiceAccount\" .Release.Namespace \"keys\") }}\napiVersion"}
      - {file: templates/account.yaml, old: "  name: keys\n", new: "  name: keys\n{{- end }}\n"}
    steps: [{}, {untold: true, edit: [*newImage]}]
    severity: warning
    outcome: timeout
    cause: serviceaccount "keys" not found
    cures:
      - name: the policy to keep it
        edit: [{old: "  name: keys\n", new: "  name: keys\n  annotations: {helm.sh/resource-policy: keep}\n"}]
  - name: a post-delete hook with a regular account
    edit:
      - file: templates/sweep.yaml
        new: |
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: sweep
            annotations: {helm.sh/hook: post-delete}
          spec:
            template:
              spec: {restartPolicy: Never, serviceAccountName: keys, containers: [{name: sweep, image: "sweep:1.0"}]}
    steps: [{}, {uninstall: true}]
    severity: warning
    outcome: timeout
    cause: serviceaccount "keys" not found
    cures:
      - name: a pre-delete hook
        edit: [{old: post-delete, new: pre-delete}]
nearMisses:
  - name: the pods no longer need it
    steps: [{}, {edit: [{file: templates/account.yaml, new: ""}, {old: "      serviceAccountName: keys\n", new: "      serviceAccountName: default\n"}]}]
