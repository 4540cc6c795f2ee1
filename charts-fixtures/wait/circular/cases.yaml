fails:
  - name: it polls its own Service
    severity: warning
    cures:
      - name: waiting for another
        edit: [{old: nc -z web, new: nc -z database}]
  - name: it waits for a Job that polls it
    edit:
      - {old: "until nc -z web 80; do sleep 1; done", new: "kubectl wait --for=condition=complete job/seed"}
      - file: templates/seed.yaml
        new: |
          apiVersion: batch/v1
          kind: Job
          metadata: {name: seed}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - {name: seed, image: seed:1.0, args: ["until curl http://web/health; do sleep 1; done"]}
    severity: warning
    cures:
      - name: only the Job waits
        edit: [{old: "kubectl wait --for=condition=complete job/seed", new: "true"}]
  - name: it looks itself up under a headless Service
    edit: [{old: nc -z web 80, new: nslookup web}, {old: "  ports:", new: "  clusterIP: None\n  ports:"}]
    severity: warning
    cures:
      - name: publishing pods that are not ready
        edit: [{old: "  ports:", new: "  publishNotReadyAddresses: true\n  ports:"}]
nearMisses:
  - name: a name resolves without endpoints
    edit: [{old: nc -z web 80, new: nslookup web}]
