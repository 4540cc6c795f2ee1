fails:
  - name: a proxy beside the task
    severity: warning
    cures:
      - name: a sidecar that ends with the pod
        edit: [{old: "        - name: proxy", new: "      initContainers:\n        - name: proxy\n          restartPolicy: Always"}]
  - name: an injected sidecar
    edit:
      - {old: "        - name: proxy\n          image: sql-proxy:1.0\n", new: ""}
      - {old: "  template:\n", new: "  template:\n    metadata:\n      annotations: {vault.hashicorp.com/agent-inject: \"true\"}\n"}
    severity: warning
    cures:
      - name: one that only runs first
        edit: [{old: "annotations: {", new: "annotations: {vault.hashicorp.com/agent-pre-populate-only: \"true\", "}]
nearMisses:
  - name: the task stops the proxy
    edit: [{old: "migrate up", new: "migrate up; curl -X POST localhost:9091/quitquitquit"}]
