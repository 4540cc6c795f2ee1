replicaCount: 1

image:
  repository: edge-proxy
  tag: "1.0"

# The port of the node on which the proxy takes traffic.
hostPort: 80

updateStrategy:
  type: RollingUpdate
