fails:
  - name: the ServiceAccount is never rendered
    severity: warning
    outcome: timeout
    cause: serviceaccount "demo-runner" not found
    cures:
      - name: rendering it
        edit:
          - file: templates/serviceaccount.yaml
            new: |
              apiVersion: v1
              kind: ServiceAccount
              metadata:
                name: {{ .Release.Name }}-runner
  - name: a claim is never rendered
    edit: [{old: "serviceAccountName: {{ .Release.Name }}-runner", new: 'volumes: [{name: data, persistentVolumeClaim: {claimName: "{{ .Release.Name }}-data"}}]'}]
    severity: warning
    outcome: timeout
    cause: persistentvolumeclaim "demo-data" not found
nearMisses:
  - name: one that every namespace has
    edit: [{old: "{{ .Release.Name }}-runner", new: default}]
  - name: one that you bring
    edit: [{old: "{{ .Release.Name }}-runner", new: "{{ .Values.serviceAccount }}"}]
    values: "serviceAccount: platform"
    unproved: the ServiceAccount comes from outside the case
