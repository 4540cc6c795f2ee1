fails:
  - name: a field of the release
    severity: warning
    cures:
      - name: the right name
        edit: [{old: Namspace, new: Namespace}]
nearMisses:
  - name: an argument of a helper
    edit: [{old: "{{ .Release.Namspace }}", new: "{{ (dict \"Namspace\" 1).Namspace }}"}]
