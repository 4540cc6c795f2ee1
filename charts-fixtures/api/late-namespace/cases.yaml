fails:
  - name: a pre-install hook in a regular Namespace
    severity: error
    outcome: refused
    cause: namespaces "\S+-tools" not found
    cures:
      - name: a later phase
        edit: [{old: pre-install, new: post-install}]
  - name: the release's own namespace
    edit: [{old: "-tools", new: ""}]
    severity: warning
    outcome: refused
    cause: invalid ownership metadata
    cures:
      - name: leaving it out
        edit: [{file: templates/namespace.yaml, new: ""}]
nearMisses:
  - name: a regular object comes after its Namespace
    edit: [{old: "helm.sh/hook: pre-install", new: "team: tools"}]
