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
    rules:
      - {operations: [UPDATE, DELETE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}
