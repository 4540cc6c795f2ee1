fails:
  - name: an end that comes too late
    severity: note
    cures:
      - name: moving the end
        edit: [{old: "      {{- end }}\n      {{- end }}", new: "      {{- end }}"}, {old: "      {{- with", new: "      {{- end }}\n      {{- with"}]
  - name: default after toYaml
    edit: [{file: templates/deployment.yaml, new: "# {{ toYaml .Values.dnsConfig | default .Values.nodeSelector | len }}"}]
    severity: note
  - name: the fallback for a key with a default
    edit:
      - &fallback {file: templates/deployment.yaml, new: "# {{ coalesce .Values.colour .Values.color }}"}
      - {file: values.yaml, new: "{colour: blue, color: red}"}
    severity: note
nearMisses:
  - name: the fallback for a blank key
    edit: [*fallback, {file: values.yaml, new: "{colour: '', color: red}"}]
