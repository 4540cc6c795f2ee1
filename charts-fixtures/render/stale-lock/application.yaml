apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: default}
  source:
    repoURL: https://example.com/apps.git
    path: chart
