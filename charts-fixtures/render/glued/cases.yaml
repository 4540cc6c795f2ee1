fails:
  - name: a field behind a toggle
    severity: note
    cures:
      - name: keeping the line break
        edit: [{old: " -}}", new: " }}"}]
nearMisses:
  - name: the break before the action stays
    edit: [{old: "{{- if", new: "{{ if"}]
