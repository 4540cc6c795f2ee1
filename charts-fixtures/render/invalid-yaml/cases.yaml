fails:
  - name: a value with a colon
    values: 'greeting: "note: closed today"'
    severity: error
    outcome: refused
    cause: YAML parse error
    cures:
      - name: quote
        edit: [{old: .Values.greeting, new: .Values.greeting | quote}]
nearMisses:
  - name: a colon with no space after it
    values: 'greeting: "open from 9:30"'
