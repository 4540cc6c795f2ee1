show: [my-values.yaml, values.schema.json]
fails:
  - name: a value that is not listed
    values: "colour: mauve"
    severity: error
    outcome: refused
    cause: values don't meet the specifications of the schema
    cures:
      - name: one that is
        values: "colour: red"
nearMisses:
  - name: the schema only suggests
    values: "colour: mauve"
    edit: [{old: enum, new: examples}]
