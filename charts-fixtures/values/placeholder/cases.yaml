fails:
  - name: a variable of Jinja
    values: 'colour: "{{ site_colour }}"'
    severity: warning
    cures:
      - name: filling it in
        values: 'colour: "red"'
  - name: a variable of envsubst
    values: 'colour: "${SITE_COLOUR}"'
    severity: warning
nearMisses:
  - name: text for the application
    values: 'colour: "{{ instance }} - {{ pod }} in ${HOME}"'
  - name: Helm's own template text, passed to tpl
    values: 'colour: "{{ .Release.Name }}"'
    edit: [{old: .Values.colour, new: tpl .Values.colour .}]
