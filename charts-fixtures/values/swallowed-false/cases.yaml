fails:
  - name: a switch that cannot be turned off
    values: "metrics: false"
    severity: warning
    cures:
      - name: the default in values.yaml
        edit: [{old: " | default true", new: ""}, {file: values.yaml, new: "metrics: true\n"}]
  - name: the same with coalesce
    values: "metrics: false"
    edit: [{old: ".Values.metrics | default true", new: "coalesce .Values.metrics true"}]
    severity: warning
nearMisses:
  - name: the default is false too
    values: "metrics: false"
    edit: [{old: default true, new: default false}]
