fails:
  - name: AWS on a ClusterIP
    values: |
      annotations:
        service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
    severity: warning
    cures:
      - name: a LoadBalancer
        edit: [{file: my-values.yaml, old: "annotations:", new: "type: LoadBalancer\nannotations:"}]
  - name: Azure on a NodePort
    values: '{type: NodePort, annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: "true"}}'
    severity: warning
  - name: Google Cloud
    values: "annotations: {networking.gke.io/load-balancer-type: Internal}"
    severity: warning
  - name: MetalLB
    values: "annotations: {metallb.io/address-pool: public}"
    severity: warning
nearMisses:
  - name: one that an Ingress controller reads
    values: "annotations: {alb.ingress.kubernetes.io/healthcheck-path: /ready}"
  - name: one that acts on any type
    values: |
      annotations: {cloud.google.com/neg: '{"ingress": true}'}
  - name: the controller of AWS is asked for by name
    values: |
      type: NodePort
      annotations:
        service.beta.kubernetes.io/aws-load-balancer-type: external
        service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: instance
