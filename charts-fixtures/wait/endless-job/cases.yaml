fails:
  - name: a proxy beside the task
    severity: warning
    cures:
      - name: a sidecar that ends with the pod
        edit: [{old: "        - name: proxy", new: "      initContainers:\n        - name: proxy\n          restartPolicy: Always"}]
  - name: an injected sidecar
    edit:
      - &alone {old: "        - name: proxy\n          image: sql-proxy:1.0\n", new: ""}
      - {old: "  template:\n", new: "  template:\n    metadata:\n      annotations: {vault.hashicorp.com/agent-inject: \"true\"}\n"}
    severity: warning
    cures:
      - name: one that only runs first
        edit: [{old: "annotations: {", new: "annotations: {vault.hashicorp.com/agent-pre-populate-only: \"true\", "}]
  - name: a loop with no way out
    edit: [*alone, {old: "migrate up", new: "while true; do migrate up; sleep 5; done"}]
    severity: warning
    cures:
      - name: ending when the work is done
        edit: [{old: "up; sleep", new: "up && break; sleep"}]
  - name: a Pod that is restarted
    edit:
      - file: templates/job.yaml
        new: |
          apiVersion: v1
          kind: Pod
          metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
          spec:
            containers: [{name: migrate, image: migrate:1.0}]
    severity: error
    cures:
      - name: restartPolicy Never
        edit: [{old: "spec:", new: "spec:\n  restartPolicy: Never"}]
nearMisses:
  - name: the task stops the proxy
    edit: [{old: "migrate up", new: "migrate up; curl -X POST localhost:9091/quitquitquit"}]
