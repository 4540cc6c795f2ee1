show: [templates/autoscaler.yaml, templates/deployment.yaml]
fails:
  - name: an autoscaler for another kind
    severity: warning
    cures:
      - name: the workload's kind
        edit: [{old: "kind: StatefulSet", new: "kind: Deployment"}]
nearMisses:
  - name: a workload that is not the chart's
    edit: [{old: "name: {{ .Release.Name }}-web\n  maxReplicas", new: "name: legacy\n  maxReplicas"}]
