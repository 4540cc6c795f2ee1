fails:
  - name: a key with nothing after it
    byHelm:
      "4": {severity: error, outcome: refused, cause: must be of type array}
    cures:
      - name: leaving the key out
        edit: [{old: "  colours:\n    {{- range .Values.colours }}\n    - {{ . }}\n    {{- end }}", new: "  {{- with .Values.colours }}\n  colours: {{ toJson . }}\n  {{- end }}"}]
nearMisses:
  - name: the schema allows a null
    edit: [{old: "{type: array,", new: "{type: array, nullable: true,"}]
