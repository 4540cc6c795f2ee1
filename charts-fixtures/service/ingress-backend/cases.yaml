fails:
  - name: a port that the Service calls something else
    severity: warning
    cures:
      - name: the Service's name for it
        edit: [&port {old: "{name: ui}", new: "{name: http}"}]
  - name: a suffix that the Service lacks
    edit: [*port, {old: '}}"', new: '}}-web"'}]
    severity: warning
nearMisses:
  - name: a Service from elsewhere
    edit: [*port, {old: '"{{ .Release.Name }}"', new: gateway}]
  - name: an action of the controller
    edit: [{old: "{name: ui}", new: "{name: use-annotation}"}]
