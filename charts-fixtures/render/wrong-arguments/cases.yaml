fails:
  - name: not without parentheses
    severity: note
    cures:
      - name: parentheses
        edit: [{old: not .Values.loud, new: (not .Values.loud)}]
nearMisses:
  - name: an argument from a pipe
    edit: [{old: not .Values.loud, new: (.Values.loud | not)}]
