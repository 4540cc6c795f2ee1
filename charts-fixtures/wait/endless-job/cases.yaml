fails:
  - name: a proxy beside the task
    severity: warning
    cures:
      - name: a sidecar that ends with the pod
        edit: [{old: "        - name: proxy", new: "      initContainers:\n        - name: proxy\n          restartPolicy: Always"}]
nearMisses:
  - name: the task stops the proxy
    edit: [{old: "migrate up", new: "migrate up; curl -X POST localhost:9091/quitquitquit"}]
