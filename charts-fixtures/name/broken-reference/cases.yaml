show: [templates/settings.yaml, templates/deployment.yaml]
fails:
  - name: the pod names another ConfigMap
    steps:
      - {}
      - edit: [&reference {old: '"settings"', new: '"options"'}]
    severity: warning
    unproved: &elsewhere it rests on what else the cluster has
    cures:
      - name: renaming the ConfigMap too
        steps:
          - {}
          - edit: [*reference, {old: "name: settings", new: "name: options"}]
        unproved: *elsewhere
nearMisses:
  - name: the pod has always named a ConfigMap from elsewhere
    edit: [*reference]
    unproved: *elsewhere
