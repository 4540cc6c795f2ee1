fails:
  - name: a privileged pod in a baseline namespace
    severity: error
    outcome: timeout
    cause: violates PodSecurity
    cures:
      - name: dropping the privilege
        edit: [{old: "privileged: true", new: "privileged: false"}]
nearMisses:
  - name: the namespace only warns
    edit: [{old: /enforce, new: /warn}]
