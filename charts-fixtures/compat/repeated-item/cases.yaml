fails:
  - name: an extra variable repeats a built-in one
    values: "extraEnv: {LOG_LEVEL: debug}"
    severity: error
    outcome: refused
    cause: duplicate entries for key
    byHelm:
      "3": {severity: note}
    cures:
      - name: letting the extra one replace it
        edit:
          - {old: "            - {name: LOG_LEVEL, value: info}\n", new: ""}
          - {old: ":= .Values.extraEnv", new: ':= merge .Values.extraEnv (dict "LOG_LEVEL" "info")'}
  - name: an upgrade repeats it, and changes what lies between
    helm: ["3"]
    steps:
      - {edit: [{old: "value: info}\n", new: "value: info}\n            - {name: MODE, value: a}\n"}]}
      - {edit: [{old: "value: info}\n", new: "value: warn}\n            - {name: MODE, value: b}\n            - {name: LOG_LEVEL, value: debug}\n"}]}
    severity: error
    outcome: refused
    cause: doesn't match \$setElementOrder
  - name: Argo CD applies on the server
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: demo}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: ., helm: {values: "extraEnv: {LOG_LEVEL: debug}"}}
        syncPolicy: {syncOptions: [ServerSideApply=true]}
    severity: error
    cures:
      - name: applying on the client
        edit: [{old: "ServerSideApply=true", new: ""}]
        severity: note
nearMisses:
  - name: another variable
    values: "extraEnv: {LOG_FORMAT: json}"
