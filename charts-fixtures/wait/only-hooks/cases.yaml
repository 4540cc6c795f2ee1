fails:
  - name: an automated sync
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: demo, namespace: argocd}
      spec:
        destination: {server: "https://kubernetes.default.svc", namespace: demo}
        source: {repoURL: "https://example.com/charts.git", path: .}
        syncPolicy: {automated: {}}
    severity: warning
    cures:
      - name: a ConfigMap with the version
        edit:
          - file: templates/version.yaml
            new: |
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: version}
              data: {version: "{{ .Chart.Version }}"}
nearMisses:
  - name: syncs by hand
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: demo, namespace: argocd}
      spec:
        destination: {server: "https://kubernetes.default.svc", namespace: demo}
        source: {repoURL: "https://example.com/charts.git", path: .}
