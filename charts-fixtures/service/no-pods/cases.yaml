fails:
  - name: only the selector follows a value
    values: "name: shop"
    severity: warning
    cause: Service web has no endpoint
    cures:
      - name: the same value for the labels
        edit: [{old: "{app: web}", new: '{app: "{{ .Values.name }}"}'}]
nearMisses:
  - name: the two agree
  - name: a label that is set at run time
    edit: [{old: '}}"}', new: '}}", role: primary}'}]
    unproved: nothing here elects a primary
