fails:
  - name: a probe of your own beside the default
    values: |
      probe:
        tcpSocket: {port: 8080}
    severity: error
    outcome: refused
    cause: may not specify more than 1 handler type
    cures:
      - name: a null for the default
        values: |
          probe:
            httpGet: null
            tcpSocket: {port: 8080}
nearMisses:
  - name: another path for the same handler
    values: "probe: {httpGet: {path: /ready}}"
