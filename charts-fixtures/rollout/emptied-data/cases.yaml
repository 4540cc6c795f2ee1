show: [templates/secret.yaml, templates/deployment.yaml]
fails:
  - name: a bare data key
    helm: ["3"]
    severity: warning
    cures:
      - name: leaving the key out
        edit: [{old: "\ndata:\n", new: "\n"}]
  - name: a key without content
    helm: ["3"]
    edit: [{old: "\ndata:\n", new: "\ndata: {ca.crt: ''}\n"}]
    severity: warning
nearMisses:
  - name: the controller only reads it
    edit: [{old: "get, update", new: get}]
  - name: a server-side apply
    helm: ["4"]
