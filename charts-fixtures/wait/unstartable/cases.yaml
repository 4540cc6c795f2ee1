fails:
  - name: no tag
    severity: error
    cures:
      - name: giving one
        values: "tag: stable"
  - name: root, in a pod that forbids it
    values: "tag: stable"
    edit:
      - &forbid {old: "      containers:", new: "      securityContext: {runAsNonRoot: true}\n      containers:"}
      - {old: "          image:", new: "          securityContext: {runAsUser: 0}\n          image:"}
    severity: error
  - name: a version with build metadata as the tag
    values: "tag: 1.0.0+7"
    severity: error
  - name: memory in thousandths of a byte
    values: "tag: stable"
    edit: [{old: "          image:", new: "          resources: {limits: {memory: 512m}}\n          image:"}]
    severity: error
    cures:
      - name: mebibytes
        edit: [{old: 512m, new: 512Mi}]
nearMisses:
  - name: a container that lifts its pod's ban
    values: "tag: stable"
    edit:
      - *forbid
      - {old: "          image:", new: "          securityContext: {runAsUser: 0, runAsNonRoot: false}\n          image:"}
  - name: a registry with a port, and a digest
    edit: [{old: "web:{{ .Values.tag }}", new: "example.com:5000/web{{ .Values.tag }}@sha256:{{ sha256sum .Chart.Name }}"}]
