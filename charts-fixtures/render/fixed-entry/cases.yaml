fails:
  - name: an annotation inside with
    severity: note
    cures:
      - name: moving the test down
        edit: [{old: "      {{- with .Values.podAnnotations }}\n", new: ""}, {old: "        {{- toYaml", new: "        {{- with .Values.podAnnotations }}\n        {{- toYaml"}]
nearMisses:
  - name: a map with a default
    edit: [{file: values.yaml, new: "podAnnotations: {team: shop}"}]
