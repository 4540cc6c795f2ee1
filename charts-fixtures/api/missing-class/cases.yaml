fails:
  - name: the class is switched off, and the pod still names it
    severity: warning
    outcome: timeout
    cause: no PriorityClass with name
    cures:
      - name: making the class
        values: "priority: true"
  - name: a system class that Kubernetes does not have
    edit: [{old: "priorityClassName: {{ .Release.Name }}-high.example.com", new: "priorityClassName: system-critical"}]
    severity: error
    outcome: timeout
    cause: no PriorityClass with name
nearMisses:
  - name: a class of Kubernetes' own
    edit: [{old: "priorityClassName: {{ .Release.Name }}-high.example.com", new: "priorityClassName: system-cluster-critical"}]
