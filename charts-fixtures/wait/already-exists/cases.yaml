fails:
  - name: a hook of the upgrade too
    severity: warning
    cures:
      - name: asking first
        edit: [{old: "kubectl create", new: "kubectl get secret keys || kubectl create"}]
nearMisses:
  - name: a hook of the install alone
    edit: [{old: ",post-upgrade", new: ""}]
    severity: note
  - name: deleting first
    edit: [{old: "kubectl create", new: "kubectl delete secret keys --ignore-not-found; kubectl create"}]
