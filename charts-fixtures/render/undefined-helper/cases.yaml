fails:
  - name: a wrong name behind a toggle
    severity: note
    cures:
      - name: the defined name
        edit: [{old: include "web.fullname", new: include "web.name"}]
nearMisses:
  - name: a name that is computed
    edit: [{old: include "web.fullname", new: 'include (print "web." "name")'}]
