fails:
  - name: TLS is on and no Secret is named
    values: "tls: {enabled: true}"
    severity: error
    outcome: refused
    cause: "secretName: Required value"
    cures:
      - name: naming it, and asking for it
        values: "tls: {enabled: true, secretName: web-tls}"
        edit: [{old: .Values.tls.secretName, new: required "tls.secretName is needed" .Values.tls.secretName}]
nearMisses:
  - name: TLS is off
