hostNetwork: false
service:
  type: LoadBalancer
  externalIPs: []
