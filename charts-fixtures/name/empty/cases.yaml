fails:
  - name: a merge leaves metadata null
    severity: error
    outcome: refused
    cause: &empty resource name may not be empty
    cures:
      - name: a name
        edit: [{old: "metadata:\n{{- with", new: "metadata:\n  name: settings\n{{- with"}]
  - name: an empty name
    values: 'metadata: {name: ""}'
    severity: error
    outcome: refused
    cause: *empty
  - name: an item of a List
    edit:
      - file: templates/configmap.yaml
        new: |
          apiVersion: v1
          kind: List
          items:
            - {apiVersion: v1, kind: ConfigMap, metadata: {labels: {app: web}}}
    severity: error
    outcome: refused
    cause: *empty
  - name: generateName alone
    edit: [{file: templates/configmap.yaml, new: "apiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: settings-}\n"}]
    severity: error
    outcome: refused
    cause: *empty
  - name: generateName beside a name
    values: "metadata: {name: settings, generateName: settings-}"
    severity: error
    outcome: refused
    cause: metadata.name and metadata.generateName cannot both be set
    byHelm: {"3": {}}
    cures:
      - name: removing generateName
        values: "metadata: {name: settings}"
  - name: generateName in a hook that is never deleted
    edit:
      - file: templates/configmap.yaml
        new: |
          apiVersion: v1
          kind: ConfigMap
          metadata:
            generateName: settings-
            annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-failed}
    severity: error
    outcome: refused
    cause: *empty
    byHelm: {"3": {}}
nearMisses:
  - name: the values bring a label, and the merge keeps the name
    values: "metadata: {labels: {app: web}}"
