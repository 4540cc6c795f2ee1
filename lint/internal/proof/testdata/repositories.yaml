# Each case is a repository, as a map of files.
a cluster of Flux:
  clusters/prod/sync.yaml: |
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: flux-system, namespace: flux-system}
    spec: {url: "https://git.example.test/ops.git"}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec: {path: ./clusters/prod, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
  clusters/prod/apps.yaml: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: edited, namespace: flux-system}
    spec:
      path: ./edited
      sourceRef: {kind: GitRepository, name: flux-system}
      targetNamespace: shop
      namePrefix: a-
      nameSuffix: -z
      components: [../component]
      images: [{name: example.test/shop, newName: example.test/store, newTag: "3"}]
      commonMetadata: {labels: {team: tea}, annotations: {note: common}}
      patches:
        - target: {kind: Deployment}
          patch: '[{"op": "add", "path": "/spec/replicas", "value": 2}]'
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: scanned, namespace: flux-system}
    spec:
      path: ./scanned
      sourceRef: {kind: GitRepository, name: flux-system}
      postBuild: {substitute: {size: "2", zone: eu}}
  edited/kustomization.yaml: |
    resources: [deployment.yaml]
    images: [{name: example.test/shop, newTag: "2"}]
    configMapGenerator: [{name: settings, literals: [size=1]}]
  edited/deployment.yaml: &deployment |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop}
    spec:
      selector: {matchLabels: {app: shop}}
      template:
        metadata: {labels: {app: shop}}
        spec:
          serviceAccountName: shop
          containers: [{name: shop, image: "example.test/shop:1", envFrom: [{configMapRef: {name: settings}}]}]
  component/kustomization.yaml: |
    apiVersion: kustomize.config.k8s.io/v1alpha1
    kind: Component
    commonAnnotations: {from: component}
  scanned/a.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, namespace: shop}
    data: {zone: "in-${zone}", fallback: "${other:=none}", script: "echo $${HOME} $PATH"}
  scanned/off.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: kept, namespace: shop, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
    data: {zone: "${zone}"}
  scanned/empty.yaml: "# Nothing is here yet.\n"
  scanned/.hidden/b.yml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: shop}}"
  scanned/own/kustomization.yaml: "{namespace: shop, resources: [c.yaml]}"
  scanned/own/c.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"
  scanned/own/unlisted.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: unlisted}}"
helmCharts under an overlay:
  base/kustomization.yaml: |
    helmGlobals: {chartHome: ../charts}
    helmCharts: [{name: shop}]
    labels: [{pairs: {layer: base}, includeSelectors: true}]
  overlay/kustomization.yaml: |
    resources: [../base, notes.yaml]
    nameSuffix: -prod
    replicas: [{name: shop, count: 3}]
    images: [{name: example.test/shop, newTag: "9"}]
    commonAnnotations: {team: tea}
    patches:
      - path: patch.yaml
  overlay/notes.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {zone: eu}}"
  overlay/patch.yaml: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {minReadySeconds: 5}}"
  charts/shop/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  charts/shop/values.yaml: "{}"
  charts/shop/templates/deployment.yaml: *deployment
  charts/shop/templates/account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}}"
