show: [my-values.yaml]
fails:
  - name: a quote that is not closed
    values: 'colour: "red'
    severity: error
    outcome: refused
    cause: error converting YAML to JSON
    cures:
      - name: closing it
        values: 'colour: "red"'
nearMisses:
  - name: only a comment
    values: "# colour: red"
