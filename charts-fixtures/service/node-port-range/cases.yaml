fails:
  - name: the container's port as the node's
    severity: warning
    outcome: refused
    cause: not in the valid range
    cures:
      - name: leaving it out
        edit: [{old: ", nodePort: 8080", new: ""}]
nearMisses:
  - name: 0, for which the cluster chooses
    edit: [{old: "nodePort: 8080", new: "nodePort: 0"}]
