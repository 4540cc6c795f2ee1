# METADATA
# title: The wait blocks on a LoadBalancer that gets no address
# description: >-
#   Helm 3's --wait, and Helm 4's --wait=legacy, hold a release until each LoadBalancer Service has
#   an address or lists externalIPs; loadBalancerIP does not count. Without a load balancer
#   controller no address comes. Pods on host ports suggest bare metal, where there often is none.
#   Argo CD also waits for an Ingress's address, and does not count externalIPs.
# custom:
#   each: [services]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Set the Service's spec.type to ClusterIP.
#   evidence: proved
package chartguard.rules.wait["load-balancer"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": ["spec", "type"],
	"severity": severity(service),
	"message": sprintf("%s unless %s gets an address", [outcome(service.step), say.name(service.object)]),
	"assumes": assumes(service),
	"symptom": symptom(service.step),
	"fix": fix(service),
	"related": [{"object": backend.object, "note": "runs on the host's ports"} | some backend in on_host(service)],
} if {
	some service in input.services
	service.awaits_address
}

on_host(service) := [backend | some backend in service.backends; backend.on_host]

severity(service) := "warning" if {
	input.cluster.load_balancer == "absent"
	service.type == "Ingress"
} else := say.grade(service.step) if {
	input.cluster.load_balancer == "absent"
} else := "warning" if {
	input.cluster.load_balancer == "unknown"
	count(on_host(service)) > 0
}

assumes(service) := ["an Ingress controller that takes its address from a load balancer"] if service.type == "Ingress"

else := [] if {
	input.cluster.load_balancer == "absent"
}

else := [sprintf("no load balancer, since %s runs on the host's ports (if you have one, pass --load-balancer)", [say.name(backend.object)])] if {
	backend := on_host(service)[0]
}

outcome(step) := "the sync never gets healthy" if step.deployer == "argocd"

else := "--wait times out"

symptom(step) := "" if step.deployer == "argocd"

else := "context deadline exceeded"

fix(service) := "Have the Ingress controller publish an address, or give Ingresses a health check of your own." if service.type == "Ingress"

else := "Set the Service's spec.type to ClusterIP." if {
	service.step.deployer == "argocd"
}

else := ""
