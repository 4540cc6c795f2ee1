fails:
  - name: the CRD is a template
    severity: error
    outcome: refused
    cause: &unknown no matches for kind "Widget"
    cures:
      - name: the folder crds
        edit: [&move {file: templates/crd.yaml, moveTo: crds/crd.yaml}]
      - name: a post-install hook
        edit: [{old: "name: first", new: "name: first\n  annotations:\n    helm.sh/hook: post-install"}]
  - name: an upgrade adds to the folder crds
    edit: [*move]
    steps: [{chart: previous}, {}]
    severity: error
    outcome: refused
    cause: *unknown
  - name: an upgrade changes the version in the folder crds
    edit: [*move]
    steps: [{}, {edit: [{old: "name: v1", new: "name: v2"}, {old: example.com/v1, new: example.com/v2}]}]
    severity: error
    outcome: refused
    cause: *unknown
  - name: the CRD is a pre-install hook
    edit: [{old: "name: widgets.example.com", new: "name: widgets.example.com\n  annotations:\n    helm.sh/hook: pre-install"}]
    severity: error
    outcome: refused
    cause: *unknown
  - name: Flux starts two releases at once
    releases: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: operator, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
      ---
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: shop, namespace: default}
      spec:
        chart: {spec: {chart: ./previous, sourceRef: {kind: GitRepository, name: flux-system}}}
        interval: 1h
    edit:
      - {file: templates/widget.yaml, moveTo: previous/templates/widget.yaml}
    severity: warning
    cures:
      - name: a dependsOn
        edit: [{old: "interval: 1h", new: "dependsOn: [{name: operator}]"}]
      - name: retries
        edit: [{old: "interval: 1h", new: "install: {remediation: {retries: 3}}"}]
  - name: Argo CD syncs two Applications by hand
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: operator}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: .}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: previous}
        syncPolicy: {}
    edit:
      - {file: templates/widget.yaml, moveTo: previous/templates/widget.yaml}
    severity: warning
    cures:
      - name: an automated sync
        edit: [{old: "syncPolicy: {}", new: "syncPolicy: {automated: {}}"}]
nearMisses:
  - name: an upgrade adds the custom resource
    steps: [{edit: [{file: templates/widget.yaml, new: ""}]}, {}]
  - name: Argo CD applies a CRD before its resources
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: demo}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: .}
