fails:
  - name: the pod names no account
    severity: note
    cures:
      - name: naming it
        edit: [{old: "      containers:", new: "      serviceAccountName: web\n      containers:"}]
nearMisses:
  - name: the account is for another
    edit: [{file: templates/account.yaml, old: "name: web", new: "name: auditor"}]
