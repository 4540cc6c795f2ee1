fails:
  - name: .Values inside range
    values: "queues: [mail]"
    severity: error
    outcome: refused
    cause: can't evaluate field Values
    cures:
      - name: reaching the top with $
        edit: [{old: .Values.workers, new: $.Values.workers}]
  - name: a missing end
    edit: [{old: "{{- end }}", new: ""}]
    severity: error
    outcome: refused
    cause: unexpected EOF
nearMisses:
  - name: the range is empty
