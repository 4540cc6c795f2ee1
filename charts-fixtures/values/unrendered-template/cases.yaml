fails:
  - name: the release's name in a value
    values: 'database: "{{ .Release.Name }}-db"'
    severity: warning
    cures:
      - name: tpl
        edit: [{old: .Values.database, new: tpl .Values.database .}]
nearMisses:
  - name: template text for another program
    values: 'database: "{{ $labels.instance }}"'
