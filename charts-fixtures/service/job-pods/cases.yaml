show: [templates/service.yaml, templates/report.yaml]
fails:
  - name: a CronJob with the servers' labels
    severity: note
    cures:
      - name: a label of its own
        edit: [{file: templates/report.yaml, old: "app: web", new: "app: report"}]
  - name: a test with the servers' labels
    edit:
      - file: templates/report.yaml
        new: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: check\n  labels: {app: web}\n  annotations: {helm.sh/hook: test}\nspec:\n  restartPolicy: Never\n  containers: [{name: check, image: 'check:1.0'}]\n"
    severity: note
nearMisses:
  - name: the port is targeted by name
    edit: [{old: "{port: 80}", new: "{port: 80, targetPort: http}"}, {old: "image: web:1.0\n", new: "image: web:1.0\n          ports: [{name: http, containerPort: 80}]\n"}]
