fails:
  - name: the type reaches the headless Service
    values: "service: {type: NodePort}"
    severity: error
    outcome: refused
    cause: may not be set to 'None' for NodePort services
    cures:
      - name: a fixed type
        edit: [{file: templates/headless.yaml, old: "{{ .Values.service.type }}", new: ClusterIP}]
nearMisses:
  - name: both are ClusterIP
