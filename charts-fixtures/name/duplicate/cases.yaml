fails:
  - name: the cut takes the suffixes off
    values: "name: a-name-that-fills-all-of-the-sixty-three-characters-on-its-very-own"
    severity: error
    outcome: refused
    cause: already exists
    byHelm:
      "4": {severity: warning, cause: the number of ConfigMaps is 1}
    cures:
      - name: cutting before the suffix
        edit: [{old: '$.Values.name . | trunc 63', new: '(trunc 56 $.Values.name) .'}]
  - name: a hook that is kept, and a regular object
    edit: [{file: templates/hook.yaml, new: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop-web, annotations: {helm.sh/hook: pre-install}}\n"}]
    severity: error
    outcome: refused
    cause: already exists
    byHelm: {"4": {}}
nearMisses:
  - name: a short name
