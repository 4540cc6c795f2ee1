fails:
  - name: no history is wanted
    values: "history: 0"
    severity: warning
    cures:
      - name: a test for null
        edit: [{old: if .Values.history, new: if not (kindIs "invalid" .Values.history)}]
nearMisses:
  - name: another number
    values: "history: 3"
