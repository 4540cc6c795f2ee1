fails:
  - name: the volume is switched off
    values: "cache: false"
    severity: error
    outcome: refused
    cause: 'volumeMounts\[0\].name: Not found: "cache"'
    cures:
      - name: the same condition on the mount
        edit:
          - {old: "volumeMounts:", new: "{{- if .Values.cache }}\n          volumeMounts:"}
          - {old: "/cache}", new: "/cache}\n          {{- end }}"}
nearMisses:
  - name: the volume is there
