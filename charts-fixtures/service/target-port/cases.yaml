fails:
  - name: the container calls its port something else
    severity: warning
    cause: Service web has no endpoint
    cures:
      - name: declaring the name
        edit: [{old: "name: http", new: "name: api"}]
  - name: the name is declared for another protocol
    edit: [{old: "targetPort: api", new: "targetPort: http, protocol: UDP"}]
    severity: warning
    cause: Service web has no endpoint
    cures:
      - name: the same protocol
        edit: [{old: "containerPort: 8080", new: "containerPort: 8080, protocol: UDP"}]
nearMisses:
  - name: a number that is not declared
    edit: [{old: "targetPort: api", new: "targetPort: 9090"}]
