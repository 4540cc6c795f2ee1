fails:
  - name: the role lacks the verb
    severity: warning
    cures:
      - name: adding it
        edit: [&allowed {old: "[get]", new: "[get, patch]"}]
  - name: the object is in another namespace
    edit: [*allowed, {old: "kubectl label", new: "kubectl -n other label"}]
    severity: warning
  - name: no token
    edit: [*allowed, {old: "      restartPolicy", new: "      automountServiceAccountToken: false\n      restartPolicy"}]
    severity: warning
nearMisses:
  - name: the script goes on without it
    edit: [{old: "ready=true", new: "ready=true || true"}]
  - name: a role of the cluster's
    edit: [{old: "kind: Role, name: publish", new: "kind: ClusterRole, name: edit"}]
