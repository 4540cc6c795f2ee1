fails:
  - name: manifests that do not compress
    severity: error
    outcome: refused
    cause: sh\.helm\.release\.v1.* Too long
    cures:
      - name: leaving a part to another release
        values: "parts: [first, second]"
nearMisses:
  - name: as much text, which compresses
    edit: [{old: print $part ., new: $part}]
