fails:
  - name: the container calls its port something else
    severity: warning
    cause: Service web has no endpoint
    cures:
      - name: declaring the name
        edit: [{old: "name: http", new: "name: api"}]
nearMisses:
  - name: a number that is not declared
    edit: [{old: "targetPort: api", new: "targetPort: 9090"}]
