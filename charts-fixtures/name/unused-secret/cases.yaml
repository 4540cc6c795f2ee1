fails:
  - name: no container gets it
    values: "{}"
    severity: note
    cures:
      - name: its keys as variables
        edit: [{old: "image: web:1.0\n", new: "image: web:1.0\n          envFrom: [{secretRef: {name: web}}]\n"}]
nearMisses:
  - values: "{}"
    name: a controller finds it by a label
    edit: [{file: templates/secret.yaml, old: "stringData:", new: "  labels: {example.com/datasource: shop}\nstringData:"}]
  - name: it is only a leftover among the defaults
