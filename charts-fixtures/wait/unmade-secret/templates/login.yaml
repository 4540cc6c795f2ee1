apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: login
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  target: {name: shop-login}
