show: [templates/network.yaml]
fails:
  - name: the Service's number
    severity: warning
    cures:
      - name: the pod's number
        edit: [{old: "[{port: 80}]", new: "[{port: 8080}]"}]
nearMisses:
  - name: both numbers
    edit: [{old: "[{port: 80}]", new: "[{port: 80}, {port: 8080}]"}]
