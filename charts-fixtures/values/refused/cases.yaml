fails:
  - name: a required value is missing
    values: "mail: {enabled: true}"
    severity: error
    outcome: refused
    cause: "execution error at .*: set mail.host"
    cures:
      - name: setting it
        values: "mail: {enabled: true, host: mail.internal}"
nearMisses:
  - name: the part that asks is off
