fails:
  - name: no container gets it
    severity: note
    cures:
      - name: its keys as variables
        edit: [{old: "image: web:1.0\n", new: "image: web:1.0\n          envFrom: [{secretRef: {name: web}}]\n"}]
nearMisses:
  - name: a controller finds it by a label
    edit: [{file: templates/secret.yaml, old: "stringData:", new: "  labels: {example.com/datasource: shop}\nstringData:"}]
