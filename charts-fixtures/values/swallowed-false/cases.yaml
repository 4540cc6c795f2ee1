fails:
  - name: a switch that cannot be turned off
    values: "metrics: false"
    severity: warning
    cures:
      - name: the default in values.yaml
        edit: [{old: " | default true", new: ""}, {file: values.yaml, new: "metrics: true\n"}]
nearMisses:
  - name: the default is false too
    values: "metrics: false"
    edit: [{old: default true, new: default false}]
