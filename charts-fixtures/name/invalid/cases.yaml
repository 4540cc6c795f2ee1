fails:
  - name: a Service's name of 64 characters
    values: "name: a-name-of-fifty-six-characters-that-leaves-little-leeway"
    severity: error
    outcome: refused
    cause: must be no more than 63 characters
    cures:
      - name: cutting before the suffix
        edit: [{old: .Values.name, new: .Values.name | trunc 55}]
  - name: a capital
    values: "name: Shop"
    severity: error
    outcome: refused
    cause: 'metadata.name: Invalid value: "Shop-metrics"'
  - name: a StatefulSet whose pods' label is too long
    edit:
      - file: templates/statefulset.yaml
        new: |
          apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: a-name-of-sixty-characters-that-leaves-no-room-for-some-hash}
          spec:
            selector: {matchLabels: {app: web}}
            template:
              metadata: {labels: {app: web}}
              spec: {containers: [{name: web, image: "web:1.0"}]}
    severity: warning
    outcome: timeout
    cause: metadata.labels.* must be no more than 63
  - name: a label of a claim template
    edit:
      - file: templates/statefulset.yaml
        new: |
          apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: web}
          spec:
            selector: {matchLabels: {app: web}}
            template:
              metadata: {labels: {app: web}}
              spec: {containers: [{name: web, image: "web:1.0"}]}
            volumeClaimTemplates:
              - metadata: {name: data, labels: {version: 1.0+build}}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    severity: warning
    outcome: timeout
    cause: PersistentVolumeClaim "data-web-0" is invalid
nearMisses:
  - name: a name of 63 characters
    values: "name: a-name-of-fifty-five-characters-that-leaves-zero-leeway"
