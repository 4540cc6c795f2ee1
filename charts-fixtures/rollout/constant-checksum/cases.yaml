fails:
  - name: tpl of the path
    severity: note
    cures:
      - name: include
        edit: [{old: "tpl (", new: "include ("}]
nearMisses:
  - name: tpl of a text
    edit: [{old: '(print $.Template.BasePath "/settings.yaml")', new: '(print "{{ .Release.Name }}")'}]
