apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: db
spec:
  podSelector:
    matchLabels: {app: db}
  ingress:
    - ports: [{port: 5432}]
      from:
        - podSelector: {matchLabels: {db-client: allowed}}
