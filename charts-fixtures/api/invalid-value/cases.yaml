fails:
  - name: a request above its limit
    values: "memory: 2Gi"
    severity: error
    outcome: refused
    cause: must be less than or equal to memory limit
    cures:
      - name: a request within the limit
        values: "memory: 512Mi"
  - name: a null as the limit
    edit: [{old: "memory: 1Gi", new: "memory: null"}]
    severity: error
    outcome: refused
    cause: must be less than or equal to memory limit of 0
  - name: two containers of a hostNetwork pod declare one port, which only the pod's own validation refuses
    values: "memory: 512Mi"
    edit:
      - old: "      containers:\n"
        new: "      hostNetwork: true\n      containers:\n        - {name: a, image: a, ports: [{containerPort: 80}]}\n        - {name: b, image: b, ports: [{containerPort: 80}]}\n"
      - {old: "  selector:", new: "  strategy: {type: Recreate}\n  selector:"}
    severity: error
    outcome: timeout
    cause: "hostPort: Duplicate value"
nearMisses:
  - name: the limit in another unit
    values: "memory: 1024Mi"
