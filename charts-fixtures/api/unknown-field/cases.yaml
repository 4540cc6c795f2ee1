fails:
  - name: a field of the container on the pod
    severity: error
    outcome: refused
    cause: "imagePullPolicy: field not declared in schema"
    byHelm:
      "3": {severity: warning, cause: unknown field .*imagePullPolicy}
    cures:
      - name: moving it
        edit:
          - {old: "      imagePullPolicy: Always\n", new: ""}
          - {old: "web:1.0", new: "web:1.0\n          imagePullPolicy: Always"}
nearMisses:
  - name: the same word as the key of a free map
    edit:
      - {old: "      imagePullPolicy: Always\n", new: ""}
      - {old: "labels: {app: web}", new: "labels: {app: web, imagePullPolicy: Always}"}
