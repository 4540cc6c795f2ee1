fails:
  - name: the toggle is switched off
    values: "cache: {enabled: false}"
    severity: warning
    cures:
      - name: testing the toggle
        edit: [{old: "if .Values.cache }}", new: "if .Values.cache.enabled }}"}]
nearMisses:
  - name: the map is tested before its toggle
    values: "cache: {enabled: false}"
    edit: [{old: "if .Values.cache }}", new: "if and .Values.cache .Values.cache.enabled }}"}]
