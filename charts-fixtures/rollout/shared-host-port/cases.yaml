fails:
  - name: two DaemonSets on one node
    cluster: {nodes: 1}
    severity: error
    outcome: timeout
    cause: &ports didn't have free ports for the requested pod ports
    byHelm:
      "3": {severity: error, outcome: stuck, cause: *ports}
    cures:
      - name: another port
        edit: [{file: templates/metrics.yaml, old: "hostPort: 9100", new: "hostPort: 9101"}]
  - name: a hook wants the port of a DaemonSet
    cluster: {nodes: 1}
    edit:
      - file: templates/metrics.yaml
        new: |
          apiVersion: v1
          kind: Pod
          metadata: {name: check, annotations: {helm.sh/hook: post-install}}
          spec:
            restartPolicy: Never
            nodeSelector: {example.com/pool: main}
            containers: [{name: check, image: check:1.0, ports: [{containerPort: 9100, hostPort: 9100}]}]
    severity: error
    outcome: timeout
    cause: *ports
nearMisses:
  - name: UDP beside TCP
    cluster: {nodes: 1}
    edit: [{file: templates/metrics.yaml, old: "hostPort: 9100", new: "hostPort: 9100, protocol: UDP"}]
