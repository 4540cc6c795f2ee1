fails:
  - name: another case
    severity: warning
    cures:
      - name: the key as values.yaml has it
        edit: [{old: .Values.loglevel, new: .Values.logLevel}]
nearMisses:
  - name: an older name is read as well
    edit: [{old: .Values.loglevel, new: .Values.loglevel | default .Values.logLevel}]
