fails:
  - name: a probe of your own beside the default
    values: |
      probe:
        tcpSocket: {port: 8080}
    severity: error
    outcome: refused
    cause: may not specify more than 1 handler type
    cures:
      - name: a null for the default
        values: |
          probe:
            httpGet: null
            tcpSocket: {port: 8080}
nearMisses:
  - name: another path for the same handler
    values: "probe: {httpGet: {path: /ready}}"
  - name: an init container's host port under hostNetwork
    edit:
      - old: "      containers:"
        new: "      hostNetwork: true\n      initContainers: [{name: setup, image: setup, ports: [{containerPort: 80, hostPort: 81}]}]\n      containers:"
      - {old: "  selector:", new: "  strategy: {type: Recreate}\n  selector:"}
