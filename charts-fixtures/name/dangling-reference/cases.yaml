show: [templates/autoscaler.yaml, templates/deployment.yaml]
fails:
  - name: an autoscaler for another kind
    severity: warning
    cures:
      - name: the workload's kind
        edit: [{old: "kind: StatefulSet", new: "kind: Deployment"}]
  - name: a monitor for a port that no container declares
    edit:
      - {old: "kind: StatefulSet", new: "kind: Deployment"}
      - {old: "image: web:1.0", new: "image: web:1.0\n          ports: [{name: metrics, containerPort: 9090}]"}
      - file: templates/monitor.yaml
        new: "apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata: {name: web}\nspec:\n  selector: {matchLabels: {app: web}}\n  endpoints: [{targetPort: 9091}]\n"
      - file: templates/service.yaml
        new: "apiVersion: v1\nkind: Service\nmetadata: {name: web, labels: {app: web}}\nspec:\n  selector: {app: web}\n  ports: [{port: 9091, targetPort: metrics}]\n"
    severity: warning
    unproved: The control plane has no Prometheus operator.
    cures:
      - name: the container's port
        edit: [{old: "targetPort: 9091", new: "targetPort: 9090"}]
nearMisses:
  - name: a workload that is not the chart's
    edit: [{old: "name: {{ .Release.Name }}-web\n  maxReplicas", new: "name: legacy\n  maxReplicas"}]
