show: [shop/kustomization.yaml]
fails:
  - name: a kustomization lists a file that is gone
    severity: error
    cures:
      - name: removing the entry
        edit: [&listed {old: "  - secret.yaml\n", new: ""}]
  - name: a path that does not exist
    edit: [*listed, {old: "path: ./store", new: "path: ./stores"}]
    severity: error
  - name: an Application's values file is gone
    edit:
      - *listed
      - file: application.yaml
        new: |
          apiVersion: argoproj.io/v1alpha1
          kind: Application
          metadata: {name: shop}
          spec:
            destination: {name: in-cluster, namespace: default}
            source: {repoURL: "https://example.com/apps.git", path: chart, helm: {valueFiles: [prod.yaml]}}
    severity: error
  - name: helmfile's values file is gone
    edit: [*listed, {file: helmfile.yaml, new: "releases: [{name: shop, chart: ./chart, values: [prod.yaml]}]"}]
    severity: warning
nearMisses:
  - name: the values file is optional
    edit: [*listed, {file: helmfile.yaml, new: "releases: [{name: shop, chart: ./chart, values: [prod.yaml], missingFileHandler: Warn}]"}]
