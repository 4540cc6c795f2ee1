fails:
  - name: the cut takes the suffixes off
    values: "name: a-name-that-fills-all-of-the-sixty-three-characters-on-its-very-own"
    severity: error
    outcome: refused
    cause: already exists
    byHelm:
      "4": {severity: warning, cause: 'its-very holds \['}
    cures:
      - name: cutting before the suffix
        edit: [{old: '$.Values.name . | trunc 63', new: '(trunc 56 $.Values.name) .'}]
nearMisses:
  - name: a short name
