fails:
  - name: the claim gets a new name
    steps: [{}, {edit: [{old: ": data", new: ": web-data"}]}]
    severity: warning
    cause: &deleted 'the claims are \[(web-data)?\]'
    cures:
      - name: keeping the name
        steps: [{}, {}]
  - name: the claim is rendered only on install
    edit:
      - {file: templates/deployment.yaml, new: ""}
      - {file: templates/claim.yaml, old: apiVersion, new: "{{- if .Release.IsInstall }}\napiVersion"}
      - {file: templates/claim.yaml, old: "1Gi}\n", new: "1Gi}\n{{- end }}\n"}
    wait: false
    steps: [{}, {untold: true}]
    severity: warning
    cause: *deleted
    cures:
      - name: the policy to keep it
        edit: [{old: "  name: data\n", new: "  name: data\n  annotations: {helm.sh/resource-policy: keep}\n"}]
  - name: an emptyDir in its place
    steps: [{}, {wait: false, edit: [{old: "persistentVolumeClaim: {claimName: data}", new: "emptyDir: {}"}]}]
    severity: warning
    unproved: only the application sees that its data is gone
  - name: a StatefulSet with claims of its own in the Deployment's place
    steps:
      - {}
      - wait: false
        edit:
          - {old: "kind: Deployment", new: "kind: StatefulSet"}
          - {old: "persistentVolumeClaim: {claimName: data}", new: "emptyDir: {}"}
    severity: warning
    unproved: only the application sees that its data is gone
  - name: a CRD moves to crds/
    edit:
      - file: templates/crd.yaml
        new: |
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: widgets.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Widget, plural: widgets}
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    steps: [{}, {edit: [{file: templates/crd.yaml, moveTo: crds/crd.yaml}]}]
    severity: warning
    cause: (?i)deleting.*CustomResourceDefinition
nearMisses:
  - name: a new image
    steps: [{}, {edit: [{old: "web:1.0", new: "web:1.1"}]}]
