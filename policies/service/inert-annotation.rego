# METADATA
# title: A Service has load balancer annotations but is not a LoadBalancer
# description: >-
#   Load balancer controllers, such as those of the clouds and MetalLB, read these annotations only
#   on a Service of type LoadBalancer. On any other they create nothing and report nothing.
#   Annotations that act on every type, or that an Ingress controller reads, are not reported, nor
#   are those that a LoadBalancer Service of the same release also has.
# custom:
#   each: [services]
#   severity: warning
#   fix: Set spec.type to LoadBalancer, or move the annotations to the Service of that type.
#   evidence: reasoned
package chartguard.rules.service["inert-annotation"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": ["metadata", "annotations", inert[0]],
	"message": sprintf("%s is of type %s, so no load balancer is made and these annotations do nothing: %s", [say.name(service.object), service.type, concat(", ", inert)]),
	"related": [{"object": balancer.object, "note": "is a LoadBalancer, and lacks them"} | some balancer in service.balancers],
} if {
	some service in input.services
	not service.type in {"LoadBalancer", "Ingress"}
	count(service.annotations) > 0
	inert := [key |
		some key, _ in service.annotations
		strings.any_prefix_match(key, prefixes)
		not shared(key, service)
		not claimed(key, service.annotations)
	]
}

shared(key, service) if {
	some balancer in service.balancers
	key in balancer.annotations
}

# The AWS Load Balancer Controller takes a Service of any type that asks for it in one of these ways.
claimed(key, annotations) if {
	startswith(key, aws)
	annotations[concat("", [aws, "type"])] == "nlb-ip"
}

claimed(key, annotations) if {
	startswith(key, aws)
	annotations[concat("", [aws, "type"])] == "external"
	annotations[concat("", [aws, "nlb-target-type"])] in {"ip", "instance"}
}

aws := "service.beta.kubernetes.io/aws-load-balancer-"

prefixes := [
	aws,
	"service.beta.kubernetes.io/azure-",
	"service.beta.kubernetes.io/port_",
	"cloud.google.com/load-balancer-type",
	"cloud.google.com/l4-rbs",
	"cloud.google.com/network-tier",
	"networking.gke.io/load-balancer-",
	"networking.gke.io/internal-load-balancer-",
	"networking.gke.io/weighted-load-balancing",
	"metallb.universe.tf/",
	"metallb.io/",
	"kube-vip.io/loadbalancer",
	"lbipam.cilium.io/",
	"io.cilium/lb-ipam-",
	"purelb.io/",
	"load-balancer.hetzner.cloud/",
	"loadbalancer.openstack.org/",
	"oci.oraclecloud.com/load-balancer-type",
	"oci-network-load-balancer.oraclecloud.com/",
	"service.beta.kubernetes.io/oci-load-balancer-",
	"service.beta.kubernetes.io/openstack-internal-load-balancer",
	"service.beta.kubernetes.io/do-loadbalancer-",
	"service.beta.kubernetes.io/linode-loadbalancer-",
	"service.beta.kubernetes.io/alibaba-cloud-loadbalancer-",
	"service.beta.kubernetes.io/alicloud-loadbalancer-",
	"service.beta.kubernetes.io/scw-loadbalancer-",
	"service.beta.kubernetes.io/vultr-loadbalancer-",
	"service.beta.kubernetes.io/exoscale-loadbalancer-",
	"service.beta.kubernetes.io/ovh-loadbalancer-",
	"service.kubernetes.io/ibm-load-balancer-cloud-provider-",
	"service.kubernetes.io/qcloud-loadbalancer-",
]
