fails:
  - name: it polls its own Service
    severity: warning
    cures:
      - name: waiting for another
        edit: [{old: nc -z web, new: nc -z web-db}]
nearMisses:
  - name: a name resolves without endpoints
    edit: [{old: nc -z web 80, new: nslookup web}]
