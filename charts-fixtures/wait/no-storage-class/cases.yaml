show: [templates/claim.yaml, values.yaml]
fails:
  - name: a cluster without a default class
    cluster: {storageBinding: none}
    severity: error
    outcome: timeout
    cause: no storage class is set
    cures:
      - name: no persistence
        values: "persistence: false"
nearMisses:
  - name: a cluster with one
    cluster: {storageBinding: WaitForFirstConsumer}
