fails:
  - name: inside an if
    severity: note
    cures:
      - name: an assignment
        edit: [{old: '$level := "debug"', new: '$level = "debug"'}]
nearMisses:
  - name: the block reads its own variable
    edit: [{old: '"debug" }}', new: "\"debug\" }}\n# {{ $level }}"}]
