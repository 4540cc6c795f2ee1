fails:
  - name: a hook wants the ReadWriteOncePod claim of a running pod
    severity: error
    outcome: timeout
    cause: ReadWriteOncePod access mode
    cures:
      - name: ReadWriteOnce, on one node
        edit:
          - &once {old: ReadWriteOncePod, new: ReadWriteOnce}
          - old: "      restartPolicy: Never\n"
            new: |2
                    restartPolicy: Never
                    affinity:
                      podAffinity:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
  - name: replicas on several nodes share a ReadWriteOnce claim
    cluster: {nodes: 2}
    edit: [*once, {old: "replicas: 1", new: "replicas: 2"}, {file: templates/job.yaml, new: ""}]
    severity: warning
    unproved: only a real volume refuses a second node
nearMisses:
  - name: ReadWriteOnce on one node
    cluster: {nodes: 1}
    edit: [*once]
