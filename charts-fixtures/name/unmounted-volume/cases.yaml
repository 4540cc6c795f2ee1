show: [templates/deployment.yaml]
fails:
  - name: a ConfigMap
    values: "{}"
    severity: note
    cures:
      - name: a mount
        edit: [{old: "image: web:1.0\n", new: "image: web:1.0\n          volumeMounts: [{name: settings, mountPath: /etc/web}]\n"}]
nearMisses:
  - values: "{}"
    name: an empty folder
    edit: [{old: "configMap: {name: settings}", new: "emptyDir: {}"}]
  - name: it is only a leftover among the defaults
