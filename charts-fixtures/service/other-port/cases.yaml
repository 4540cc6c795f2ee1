fails:
  - name: another number
    severity: warning
    cures:
      - name: the container's number
        edit: [{old: "8080", new: "3000"}]
nearMisses:
  - name: the program is told to open that port too
    edit: [{old: "image: web:1.0\n", new: "image: web:1.0\n          args: [--metrics-port=8080]\n"}]
