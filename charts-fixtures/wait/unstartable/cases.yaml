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
  - name: a volume at the root
    values: "tag: stable"
    edit:
      - &volumes {old: "      containers:", new: "      volumes: [{name: scratch, emptyDir: {}}, {name: facts, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}]\n      containers:"}
      - {old: "          image:", new: "          volumeMounts: [{name: scratch, mountPath: /}]\n          image:"}
    severity: error
  - name: a file inside a volume that the kubelet writes
    values: "tag: stable"
    edit:
      - *volumes
      - {old: "          image:", new: "          volumeMounts: [{name: facts, mountPath: /etc/web}, {name: facts, mountPath: /etc/web/pod.txt, subPath: name}]\n          image:"}
    severity: error
  - name: a read-only volume where the token goes
    values: "tag: stable"
    edit:
      - *volumes
      - {old: "          image:", new: "          volumeMounts: [{name: facts, mountPath: /run/secrets}]\n          image:"}
    severity: warning
  - name: a relative working folder
    values: "tag: stable"
    edit: [{old: "          image:", new: "          workingDir: srv/web\n          image:"}]
    severity: error
  - name: a variable that is too long
    values: "tag: stable"
    edit: [{old: "          image:", new: "          env: [{name: PAGE, value: {{ repeat 140000 \"x\" }}}]\n          image:"}]
    severity: error
  - name: the resources of a container that is not there
    values: "tag: stable"
    edit: [{old: "          image:", new: "          env: [{name: CORES, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.cpu}}}]\n          image:"}]
    severity: error
    cures:
      - name: naming its own
        edit: [{old: "containerName: app", new: "containerName: web"}]
nearMisses:
  - name: a file inside an emptyDir
    values: "tag: stable"
    edit:
      - *volumes
      - {old: "          image:", new: "          volumeMounts: [{name: scratch, mountPath: /etc/web}, {name: facts, mountPath: /etc/web/pod.txt, subPath: name}]\n          image:"}
  - name: a container that lifts its pod's ban
    values: "tag: stable"
    edit:
      - *forbid
      - {old: "          image:", new: "          securityContext: {runAsUser: 0, runAsNonRoot: false}\n          image:"}
  - name: a registry with a port, and a digest
    edit: [{old: "web:{{ .Values.tag }}", new: "example.com:5000/web{{ .Values.tag }}@sha256:{{ sha256sum .Chart.Name }}"}]
