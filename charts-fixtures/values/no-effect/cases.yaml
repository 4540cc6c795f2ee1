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
  - name: the test of another map's key
    edit:
      - {file: templates/deployment.yaml, new: "# {{ if .Values.web.zone }}{{ .Values.db.zone }}{{ end }}{{ .Values.web.zone }}"}
      - {file: values.yaml, new: "{web: {zone: ''}, db: {zone: ''}}"}
    severity: note
  - name: a gate that the chart does not define
    edit:
      - {file: templates/deployment.yaml, new: "# {{ if .Values.active }}{{ .Values.colour }}{{ end }}"}
      - {file: values.yaml, new: "colour: blue"}
    severity: note
  - name: a schema that takes no entry
    edit:
      - {file: templates/deployment.yaml, new: "# {{ toJson .Values.nodeSelector }}"}
      - {file: values.yaml, new: "nodeSelector: {}"}
      - {file: values.schema.json, new: '{"properties": {"nodeSelector": {"additionalProperties": false}}}'}
    severity: note
  - name: a probe with a fixed port
    edit:
      - &plain {old: "      {{- with .Values.nodeSelector }}\n      nodeSelector: {{- toYaml . | nindent 8 }}\n      {{- end }}\n", new: ""}
      - {old: "web:1.0", new: "web:1.0\n          ports:\n            - containerPort: {{ .Values.port }}\n          livenessProbe:\n            tcpSocket:\n              port: 8080"}
      - {file: values.yaml, new: "{dnsConfig: {}, port: 8080}"}
    severity: note
  - name: a Job without the pull secrets
    edit:
      - *plain
      - {old: "      containers:", new: "      imagePullSecrets: {{ toJson .Values.pull }}\n      containers:"}
      - {file: values.yaml, new: "{dnsConfig: {}, pull: [], image: 'job:1'}"}
      - file: templates/job.yaml
        new: "apiVersion: batch/v1\nkind: Job\nmetadata: {name: job}\nspec:\n  template:\n    spec:\n      restartPolicy: Never\n      containers:\n        - name: job\n          image: {{ .Values.image }}\n"
    severity: note
  - name: a switch whose else has slipped
    edit:
      - *plain
      - &switches {file: values.yaml, new: "{dnsConfig: {}, make: true, hide: false}"}
      - file: templates/config.yaml
        new: "{{- if .Values.make }}\n{{- if not .Values.hide }}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n{{- end }}\n{{- else }}\napiVersion: v1\nkind: Secret\nmetadata:\n  name: web\n{{- end }}\n"
    severity: note
nearMisses:
  - name: a switch with its own else
    edit:
      - *plain
      - *switches
      - file: templates/config.yaml
        new: "{{- if .Values.make }}\n{{- if not .Values.hide }}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n{{- else }}\napiVersion: v1\nkind: Secret\nmetadata:\n  name: web\n{{- end }}\n{{- end }}\n"
  - name: the fallback for a blank key
    edit: [*fallback, {file: values.yaml, new: "{colour: '', color: red}"}]
