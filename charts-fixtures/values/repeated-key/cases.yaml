show: [my-values.yaml]
fails:
  - name: a map is written twice
    values: |
      theme:
        colour: red
      theme:
        font: mono
    severity: warning
    cures:
      - name: writing it once
        values: |
          theme:
            colour: red
            font: mono
nearMisses:
  - name: the repeat loses nothing
    values: |
      theme: {colour: red}
      theme: {colour: red}
