apiVersion: v1
kind: ServiceAccount
metadata:
  name: publish
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: publish
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: publish
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: publish}
subjects:
  - {kind: ServiceAccount, name: publish}
