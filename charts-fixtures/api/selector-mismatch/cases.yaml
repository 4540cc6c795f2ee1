fails:
  - name: the selector and the labels differ
    severity: error
    outcome: refused
    cause: "`selector` does not match template `labels`"
    cures:
      - name: one helper for both
        edit:
          - {file: templates/_labels.tpl, new: "{{- define \"labels\" }}{app: web}{{ end }}\n"}
          - {file: templates/deployment.yaml, old: "{app: web}", new: '{{ include "labels" . }}'}
          - {old: "{app: website}", new: '{{ include "labels" . }}'}
nearMisses:
  - name: the pods have a further label
    edit: [{old: "{app: website}", new: "{app: web, tier: front}"}]
