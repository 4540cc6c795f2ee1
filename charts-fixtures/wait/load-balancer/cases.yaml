show: [templates/service.yaml, values.yaml]
fails:
  - name: a cluster without a load balancer
    cluster: &bare {loadBalancer: false}
    severity: error
    outcome: timeout
    cause: &address Service does not have load balancer ingress IP address
    byHelm: {"4": {}}
    cures:
      - name: a NodePort
        values: "service: {type: NodePort}"
      - name: externalIPs
        values: "service: {externalIPs: [192.0.2.10]}"
  - name: hostNetwork suggests bare metal
    values: "hostNetwork: true"
    severity: warning
    outcome: timeout
    cause: *address
    byHelm: {"4": {}}
  - name: loadBalancerIP is no address
    cluster: *bare
    edit: [{old: "  selector: {app: web}", new: "  loadBalancerIP: 192.0.2.10\n  selector: {app: web}"}]
    severity: error
    outcome: timeout
    cause: *address
    byHelm: {"4": {}}
  - name: the legacy wait of Helm 4
    helm: ["4"]
    cluster: *bare
    wait: legacy
    severity: error
    outcome: timeout
    cause: *address
nearMisses:
  - name: a cluster with a load balancer
    cluster: {loadBalancer: true}
    values: "hostNetwork: true"
  - name: no wait
    cluster: *bare
    wait: false
  - name: nothing suggests bare metal
    unproved: the outcome depends on a fact that is not given
