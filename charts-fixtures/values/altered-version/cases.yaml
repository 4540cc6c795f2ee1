fails:
  - name: a zero at the end
    values: "tag: 1.10"
    severity: warning
    cures:
      - name: quotes
        values: 'tag: "1.10"'
nearMisses:
  - name: a number that prints as it is written
    values: "tag: 1.11"
