show: [my-values.yaml, templates/server.yaml, templates/webhook.yaml]
fails:
  - name: the server is switched off, and its webhook is not
    values: "guard: false"
    steps: &thenShop [{}, {release: shop, chart: shop, untold: true}]
    severity: warning
    outcome: refused
    cause: failed calling webhook .*service "demo-guard" not found
    cures:
      - name: the same switch on the webhook
        edit:
          - {old: "apiVersion: admissionregistration", new: "{{- if .Values.guard }}\napiVersion: admissionregistration"}
          - {old: "[ingresses]", new: "[ingresses]\n{{- end }}"}
  - name: the Service has another port
    edit: [{old: "port: 443", new: "port: 8443"}]
    steps: *thenShop
    severity: warning
    outcome: refused
    cause: failed calling webhook .*no service port 443 found
nearMisses:
  - name: the webhook may fail
    values: "guard: false"
    edit: [{old: "failurePolicy: Fail", new: "failurePolicy: Ignore"}]
    steps: *thenShop
  - name: the server is there
    steps: *thenShop
