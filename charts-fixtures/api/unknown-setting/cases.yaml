show: [release.yaml]
fails:
  - name: a misspelt field
    severity: warning
    cures:
      - name: the right spelling
        edit: [&spelt {old: intervall, new: interval}]
  - name: values that are indented too far
    edit: [*spelt, {old: "      chart: ./chart", new: "      values: {}\n      chart: ./chart"}]
    severity: warning
  - name: a misspelt kind
    edit:
      - *spelt
      - old: "apiVersion: helm."
        new: "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepositry, metadata: {name: more, namespace: default}}\n---\napiVersion: helm."
    severity: warning
nearMisses:
  - name: a field that only an older Flux has
    edit: [*spelt, {old: "      chart: ./chart", new: "      valuesFile: ''\n      chart: ./chart"}]
