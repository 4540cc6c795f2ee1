fails:
  - name: a certificate for another name
    severity: warning
    cures:
      - name: the Service's name
        edit: [&named {old: webhook.%s.svc, new: check.%s.svc}]
  - name: a second CA
    edit: [*named, {old: "$ca.Cert", new: '(genCA "ca" 365).Cert'}]
    severity: warning
  - name: the Secret stays and the CA is new
    edit: [*named, {old: "  name: tls\n", new: "  name: tls\n  annotations: {helm.sh/hook: pre-install}\n"}]
    severity: warning
nearMisses:
  - name: the server does not mount it
    edit: [{old: "secret: {secretName: tls}", new: "emptyDir: {}"}]
