fails:
  - name: a number as an annotation
    severity: error
    outcome: refused
    cause: cannot unmarshal number into Go struct field|expected string
    cures:
      - name: quote
        edit: [{old: .Values.metricsPort, new: .Values.metricsPort | quote}]
nearMisses:
  - name: a port's name
    values: "metricsPort: metrics"
