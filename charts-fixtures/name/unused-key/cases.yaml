fails:
  - name: a key that was forgotten
    severity: note
    cures:
      - name: taking it too
        edit: [{old: '"size" }}', new: '"size" "theme" }}'}]
nearMisses:
  - name: an empty key
    edit: [{old: "theme: dark", new: 'theme: ""'}]
