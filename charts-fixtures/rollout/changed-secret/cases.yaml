fails:
  - name: a random password
    severity: warning
    cures:
      - name: looking it up
        edit: [{old: "randAlphaNum 16 | b64enc", new: 'dig "data" "password" (randAlphaNum 16 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db")'}]
  - name: a declared upgrade
    steps: [{}, {}]
    severity: warning
  - name: looked up, and encoded again
    edit: [{old: "randAlphaNum 16", new: 'dig "data" "password" (randAlphaNum 16) (lookup "v1" "Secret" .Release.Namespace "db")'}]
    severity: warning
  - name: a reinstall, with a claim that is kept
    edit:
      - {old: "randAlphaNum 16 | b64enc", new: 'dig "data" "password" (randAlphaNum 16 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db")'}
      - {file: templates/claim.yaml, old: "  name: data\n", new: "  name: data\n  annotations: {helm.sh/resource-policy: keep}\n"}
    severity: note
nearMisses:
  - name: no volume lasts
    edit: [{old: "persistentVolumeClaim: {claimName: data}", new: "emptyDir: {}"}, {file: templates/claim.yaml, new: ""}]
  - name: a token that is only compared
    edit: [{old: DB_PASSWORD, new: API_TOKEN}, {old: password, new: token}]
