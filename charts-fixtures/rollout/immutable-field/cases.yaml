fails:
  - name: the chart's version in the selector
    steps: [{}, {untold: true, edit: &newVersion [{old: "version: 1.0.0", new: "version: 1.1.0"}]}]
    severity: warning
    outcome: refused
    cause: &immutable "spec.selector: .*field is immutable"
    cures:
      - name: leaving it out
        edit: [{old: "matchLabels: {app: web, chart: \"{{ .Chart.Version }}\"}", new: "matchLabels: {app: web}"}]
  - name: a declared upgrade
    steps: [{}, {edit: *newVersion}]
    severity: error
    outcome: refused
    cause: *immutable
  - name: a Job's image
    edit:
      - {old: .Chart.Version, new: .Chart.Name}
      - file: templates/job.yaml
        new: |
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: migrate
          spec:
            template:
              spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:{{ .Chart.Version }}"}]}
    steps: [{}, {edit: *newVersion}]
    severity: error
    outcome: refused
    cause: "spec.template: .*field is immutable"
    cures:
      - name: the revision in its name
        edit: [{old: "  name: migrate\n", new: "  name: migrate-{{ .Release.Revision }}\n"}]
  - name: a CRD drops the version in which its objects are stored
    edit:
      - file: templates/deployment.yaml
        new: |
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: widgets.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Widget, plural: widgets}
            versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    steps: [{}, {edit: [{old: v1alpha1, new: v1}]}]
    severity: error
    outcome: refused
    cause: was previously a storage version
  - name: a forced upgrade replaces a bound claim
    helm: ["3"]
    flags: [force]
    edit:
      - {old: .Chart.Version, new: .Chart.Name}
      - &mount {old: "      containers:", new: "      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]\n      containers:"}
      - &claim
        file: templates/claim.yaml
        new: |
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: data}
          spec:
            accessModes: [ReadWriteMany]
            resources: {requests: {storage: 1Gi}}
    steps: [{}, {}]
    severity: error
    outcome: refused
    cause: spec is immutable after creation
  - name: a blank class takes the default one away again
    helm: ["3"]
    edit:
      - {old: .Chart.Version, new: .Chart.Name}
      - *mount
      - *claim
      - {old: "  accessModes:", new: "  storageClassName:\n  accessModes:"}
    steps: [{}, {untold: true}]
    severity: warning
    outcome: refused
    cause: spec is immutable after creation
    cures:
      - name: leaving the key out
        edit: [{old: "  storageClassName:\n", new: ""}]
nearMisses:
  - name: a hook deletes the object first
    unproved: the simulated kubelet runs no script
    edit:
      - file: templates/hook.yaml
        new: |
          apiVersion: batch/v1
          kind: Job
          metadata: {name: make-room, annotations: {helm.sh/hook: pre-upgrade}}
          spec:
            template:
              spec: {restartPolicy: Never, containers: [{name: kubectl, image: "kubectl:1.34", args: [delete, deployment, web]}]}
    steps: [{}, {edit: *newVersion}]
  - name: the name of the chart, which stays
    edit: [{old: .Chart.Version, new: .Chart.Name}]
    steps: [{}, {edit: *newVersion}]
  - name: a Job spells out a default and another unit
    edit:
      - {old: .Chart.Version, new: .Chart.Name}
      - file: templates/job.yaml
        new: |
          apiVersion: batch/v1
          kind: Job
          metadata: {name: migrate}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: migrate, image: "migrate:1.0", resources: {requests: {memory: 1Gi}}}]
    steps: [{}, {edit: [{old: "1Gi}}", new: "1024Mi}}, imagePullPolicy: IfNotPresent"}]}]
