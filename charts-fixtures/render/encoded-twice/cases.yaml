fails:
  - name: quotes inside base64
    severity: note
    cures:
      - name: the other order
        edit: [{old: quote | b64enc, new: b64enc | quote}]
nearMisses:
  - name: a text that is made first
    edit: [{old: quote | b64enc, new: toString | b64enc}]
