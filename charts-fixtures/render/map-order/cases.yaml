fails:
  - name: the items of a list
    severity: note
    cures:
      - name: sorting them
        edit: [{old: "keys .Values.sites", new: "keys .Values.sites | sortAlpha"}]
nearMisses:
  - name: the entries of a map
    edit: [{old: "sites: |", new: ""}, {old: "    - {{ . }}", new: "  {{ . }}: served"}]
