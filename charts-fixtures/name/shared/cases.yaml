fails:
  - name: two releases of a chart with a ClusterRole
    steps: [{release: blue}, {release: green}]
    severity: error
    outcome: refused
    cause: invalid ownership metadata
    cures:
      - name: the release's name
        edit: [{old: "name: reader", new: "name: {{ .Release.Name }}-reader"}]
  - name: Flux is told not to take objects over
    releases: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: blue, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
      ---
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: green, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
        install: {disableTakeOwnership: true}
        dependsOn: [{name: blue}]
    severity: error
nearMisses:
  - name: one release twice
    steps: [{release: blue}, {release: blue}]
  - name: Flux takes an equal object over
    releases: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: blue, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
      ---
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: green, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
    severity: note
  - name: Argo CD applies an equal object twice
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: blue}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: .}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: green}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: .}
    severity: note
