{{- $ca := genCA "ca" 365 }}
{{- $cert := genSignedCert "check" nil (list (printf "webhook.%s.svc" .Release.Namespace)) 365 $ca }}
apiVersion: v1
kind: Secret
metadata:
  name: tls
data:
  tls.crt: {{ $cert.Cert | b64enc }}
  tls.key: {{ $cert.Key | b64enc }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: check.example.com
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace }} }
    clientConfig:
      service: {name: check, namespace: {{ .Release.Namespace }} }
      caBundle: {{ $ca.Cert | b64enc }}
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}
