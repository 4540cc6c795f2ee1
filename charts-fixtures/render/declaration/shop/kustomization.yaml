resources:
  - settings.yaml
  - secret.yaml
