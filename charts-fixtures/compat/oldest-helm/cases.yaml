fails:
  - name: a function that came with a later Helm
    helm: ["3,4"]
    explore: true
    severity: note
    cures:
      - name: doing without it
        edit: [{old: sha512sum, new: sha256sum}]
nearMisses:
  - name: the function only in a comment
    helm: ["3,4"]
    explore: true
    edit: [{old: "| sha512sum }}", new: "}}{{/* sha512sum */}}"}]
