show: [templates/deployment.yaml, values.yaml]
fails:
  - name: the defaults
    explore: true
    steps: [{}, {untold: true, edit: &newImage [{old: 'tag: "1.0"', new: 'tag: "1.1"'}]}]
    severity: warning
    outcome: timeout
    cause: &ports didn't have free ports for the requested pod ports
    cures:
      - name: Recreate
        values: "updateStrategy: {type: Recreate}"
      - name: maxUnavailable 1
        values: "updateStrategy: {rollingUpdate: {maxUnavailable: 1}}"
  - name: three replicas on three nodes
    cluster: {nodes: 3}
    values: "replicaCount: 3"
    steps: &upgrade [{}, {edit: *newImage}]
    severity: error
    outcome: timeout
    cause: *ports
  - name: a percentage that rounds down to 0
    cluster: {nodes: 4}
    values: "{replicaCount: 4, updateStrategy: {rollingUpdate: {maxUnavailable: 20%}}}"
    steps: *upgrade
    severity: error
    outcome: timeout
    cause: *ports
  - name: a containerPort under hostNetwork
    cluster: {nodes: 1}
    edit:
      - {old: "              hostPort: {{ .Values.hostPort }}\n", new: ""}
      - {old: "      containers:", new: "      hostNetwork: true\n      containers:"}
    steps: *upgrade
    severity: error
    outcome: timeout
    cause: *ports
  - name: without the wait
    cluster: {nodes: 1}
    steps: [{}, {wait: false, edit: *newImage}]
    severity: error
    outcome: stuck
    cause: *ports
  - name: a DaemonSet with maxSurge
    cluster: {nodes: 2}
    values: "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"
    edit:
      - {old: "kind: Deployment", new: "kind: DaemonSet"}
      - {old: "  replicas: {{ .Values.replicaCount }}\n  strategy:", new: "  updateStrategy:"}
      - {old: "      containers:", new: "      nodeSelector: {example.com/pool: main}\n      containers:"}
    steps: *upgrade
    severity: error
    outcome: timeout
    cause: *ports
    cures:
      - name: no surge
        values: "updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"
nearMisses:
  - name: a spare node
    cluster: {nodes: 2}
    steps: *upgrade
  - name: 25% of four replicas is 1
    cluster: {nodes: 4}
    values: "replicaCount: 4"
    steps: *upgrade
  - name: no surge
    cluster: {nodes: 1}
    values: "updateStrategy: {rollingUpdate: {maxSurge: 0}}"
    steps: *upgrade
