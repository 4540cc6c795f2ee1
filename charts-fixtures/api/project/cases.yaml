show: [apps.yaml]
fails:
  - name: a cluster-scoped kind that the project does not list
    severity: error
    cures:
      - name: listing it
        edit: [&listed {old: '{group: "", kind: Namespace}', new: "{group: rbac.authorization.k8s.io, kind: '*'}"}]
  - name: a namespaced kind on the blacklist
    edit: [*listed, {old: "  clusterResourceWhitelist", new: "  namespaceResourceBlacklist: [{group: '', kind: ConfigMap}]\n  clusterResourceWhitelist"}]
    severity: error
nearMisses:
  - name: the project is not in the repository
    edit: [{old: "project: team", new: "project: other"}]
