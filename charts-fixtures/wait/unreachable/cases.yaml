fails:
  - name: the hook lacks the label
    severity: warning
    cures:
      - name: giving it the label
        edit: [&client {old: "{app: seed}", new: "{app: seed, db-client: allowed}"}]
  - name: the container's port
    edit: [*client, {old: "db 80", new: "db 5432"}]
    severity: warning
  - name: the policy has the Service's port
    edit: [*client, {old: "[{port: 5432}]", new: "[{port: 80}]"}]
    severity: warning
    alongside: service/policy-port
nearMisses:
  - name: the whole namespace is admitted
    edit: [{old: "{matchLabels: {db-client: allowed}}", new: "{}"}]
