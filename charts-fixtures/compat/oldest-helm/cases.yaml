fails:
  - name: an `and` that guards its second half
    helm: ["3.9.0,4"]
    alongside: render/template
    severity: note
    cures:
      - name: parentheses, which every version takes
        edit: [{old: and .Values.tls .Values.tls.enabled, new: (.Values.tls).enabled}]
nearMisses:
  - name: only later versions are declared
    helm: ["3.14.4,4"]
