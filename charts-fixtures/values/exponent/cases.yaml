fails:
  - name: a number of eight digits
    values: "maxBytes: 10485760"
    severity: warning
    cures:
      - name: int64
        edit: [{old: .Values.maxBytes, new: .Values.maxBytes | int64}]
      - name: quotes in the values
        values: 'maxBytes: "10485760"'
nearMisses:
  - name: a number below a million
    values: "maxBytes: 999999"
