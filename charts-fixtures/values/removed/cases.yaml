fails:
  - name: a renamed key
    asVersions: true
    steps:
      - {}
      - edit: [{file: values.yaml, new: "log:\n  level: info\n"}, {old: "level: {{ .Values.logLevel", new: "level: {{ .Values.log.level"}]
    severity: warning
    cures:
      - name: reading the old key too
        steps:
          - {}
          - edit: [{file: values.yaml, new: "log:\n  level: info\n"}, {old: "level: {{ .Values.logLevel", new: "level: {{ .Values.logLevel | default .Values.log.level"}]
  - name: a choice that the schema no longer has
    asVersions: true
    edit: [&schema {file: values.schema.json, new: '{"properties": {"logLevel": {"enum": ["info", "trace"]}}}'}]
    steps: [{}, {edit: [{old: '"trace"', new: '"debug"'}]}]
    severity: warning
nearMisses:
  - name: a further choice
    asVersions: true
    edit: [*schema]
    steps: [{}, {edit: [{old: '"trace"', new: '"trace", "debug"'}]}]
  - name: a key that nothing read before either
    asVersions: true
    edit: [{file: values.yaml, new: "logLevel: info\nformat: json\n"}]
    steps: [{}, {edit: [{old: "format: json\n", new: ""}]}]
