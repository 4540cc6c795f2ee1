fails:
  - name: the target port
    severity: note
    cures:
      - name: the port of the Service
        edit: [{file: templates/deployment.yaml, old: "web:8080", new: "web:80"}]
nearMisses:
  - name: a headless Service
    edit: [{file: templates/service.yaml, old: "spec:", new: "spec:\n  clusterIP: None"}]
