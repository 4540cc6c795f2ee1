fails:
  - name: a map
    severity: warning
    cures:
      - name: toJson
        edit: [{old: .Values.limits |, new: toJson .Values.limits |}]
nearMisses:
  - name: a text that only looks like one
    edit: [{old: .Values.limits |, new: '"map[a:b]" |'}]
