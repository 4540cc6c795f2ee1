show: [templates/webhook.yaml, shop/templates/ingress.yaml]
fails:
  - name: the next release comes at once
    steps: &hurried [{release: guard, wait: false}, {release: shop, chart: shop}]
    severity: warning
    outcome: refused
    cause: &unanswered failed calling webhook .*no endpoints available for service "guard"
    cures:
      - name: waiting for the webhook
        steps: &awaited [{release: guard}, {release: shop, chart: shop}]
  - name: Helm 3 waits for no pod
    edit: [{old: "replicas: 1", new: "replicas: 1\n  strategy:\n    rollingUpdate: {maxUnavailable: 1}"}]
    steps: *awaited
    severity: warning
    outcome: refused
    cause: *unanswered
    byHelm: {"4": {}}
    cures:
      - name: a second replica
        edit: [{old: "replicas: 1", new: "replicas: 2"}]
  - name: a custom resource of the same release
    edit:
      - {file: widgets/crd.yaml, moveTo: crds/widgets.yaml}
      - {file: widgets/widget.yaml, moveTo: templates/widget.yaml}
      - {old: "[networking.k8s.io]", new: "[example.com]"}
      - {old: "[ingresses]", new: "[widgets]"}
    severity: error
    outcome: refused
    cause: *unanswered
    cures:
      - name: a post-install hook
        edit: [{old: "name: first", new: "name: first\n  annotations:\n    helm.sh/hook: post-install"}]
  - name: a hook registers the webhook before its server
    edit:
      - &ownIngress {file: shop/templates/ingress.yaml, moveTo: templates/ingress.yaml}
      - {old: "name: guard.example.com", new: "name: guard.example.com\n  annotations:\n    helm.sh/hook: pre-install"}
    severity: error
    outcome: refused
    cause: *unanswered
  - name: the chart alone
    steps: [{wait: false}, {release: shop, chart: shop, untold: true}]
    severity: note
    outcome: refused
    cause: *unanswered
  - name: a post-install hook, without the wait
    wait: false
    edit:
      - *ownIngress
      - {old: "metadata:\n  name: shop", new: "metadata:\n  name: shop\n  annotations:\n    helm.sh/hook: post-install"}
    severity: error
    outcome: refused
    cause: *unanswered
  - name: Flux does not wait for the webhook
    releases: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: guard, namespace: default}
      spec:
        chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}}
        install: {disableWait: true}
      ---
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: shop, namespace: default}
      spec:
        chart: {spec: {chart: ./shop, sourceRef: {kind: GitRepository, name: flux-system}}}
        dependsOn: [{name: guard}]
    severity: warning
    cures:
      - name: waiting
        edit: [{old: "disableWait: true", new: "disableWait: false"}]
      - name: retries
        edit: [{old: "dependsOn:", new: "install: {remediation: {retries: 3}}\n  dependsOn:"}]
  - name: Argo CD syncs both by hand
    releases: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: guard}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: .}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop}
      spec:
        destination: {name: in-cluster, namespace: default}
        source: {repoURL: "https://example.com/apps.git", path: shop}
        syncPolicy: {}
    severity: warning
    cures:
      - name: retries
        edit: [{old: "syncPolicy: {}", new: "syncPolicy: {retry: {limit: 5}}"}]
nearMisses:
  - name: the webhook may fail
    edit: [{old: "failurePolicy: Fail", new: "failurePolicy: Ignore"}]
    steps: *hurried
  - name: it is asked about deletions only
    edit: [{old: "CREATE, UPDATE", new: DELETE}]
    steps: *hurried
  - name: an objectSelector leaves the Ingress out
    edit: [{old: "    rules:", new: "    objectSelector:\n      matchLabels: {checked: always}\n    rules:"}]
    steps: *hurried
  - name: a built-in object of the same release comes first
    edit: [*ownIngress]
    severity: note
