apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader.example.com
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
