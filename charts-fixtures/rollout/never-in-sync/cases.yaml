fails:
  - name: a random token
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: demo, namespace: argocd}
      spec:
        destination: {server: "https://kubernetes.default.svc", namespace: demo}
        source: {repoURL: "https://example.com/charts.git", path: .}
    severity: note
    cures:
      - name: ignoring the field
        releases: |
          apiVersion: argoproj.io/v1alpha1
          kind: Application
          metadata: {name: demo, namespace: argocd}
          spec:
            destination: {server: "https://kubernetes.default.svc", namespace: demo}
            source: {repoURL: "https://example.com/charts.git", path: .}
            ignoreDifferences: [{kind: Secret, jsonPointers: [/data]}]
            syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}
nearMisses:
  - name: Helm deploys it
