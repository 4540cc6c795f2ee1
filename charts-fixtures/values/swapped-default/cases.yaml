fails:
  - name: a fixed text in the place of the key
    values: "issuer: corporate"
    severity: warning
    cures:
      - name: the fallback first
        edit: [{old: 'default .Values.issuer "selfsigned"', new: 'default "selfsigned" .Values.issuer'}]
  - name: nobody gives the key yet
    severity: note
nearMisses:
  - name: a key as the fallback for another
    edit: [{old: '"selfsigned"', new: .Values.override}]
    values: "issuer: corporate"
