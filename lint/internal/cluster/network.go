package cluster

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Port is a container's port. Number is 0 and Name is empty if they are not known.
type Port struct {
	Number int
	Name   string
}

const dnsPort = 53

// Blocker returns a NetworkPolicy that keeps a client's pods from a port of a server's pods, or nil. A nil client is
// the API server, whose address is not known.
func (s *State) Blocker(client, server *timeline.Item, port Port, when timeline.Moment) *timeline.Item {
	in := s.isolator(server, "Ingress", when, func(policy *timeline.Item, rule manifest.Field) bool {
		return opensPort(rule, port) && (client == nil || s.admitsPeer(policy, rule.Get("from"), client, when))
	})
	if in != nil || client == nil {
		return in
	}
	out := s.isolator(client, "Egress", when, func(policy *timeline.Item, rule manifest.Field) bool {
		return opensPort(rule, port) && s.admitsPeer(policy, rule.Get("to"), server, when)
	})
	return cmp.Or(out, s.isolator(client, "Egress", when, func(_ *timeline.Item, rule manifest.Field) bool {
		return opensPort(rule, Port{Number: dnsPort})
	}))
}

// APIBlocker returns a NetworkPolicy that keeps a workload's pods from the API server, or nil.
func (s *State) APIBlocker(client *timeline.Item, when timeline.Moment) *timeline.Item {
	return s.isolator(client, "Egress", when, func(_ *timeline.Item, rule manifest.Field) bool {
		ports, peers := rule.Get("ports").Items(), rule.Get("to").Items()
		beyondDNS := len(ports) == 0 || slices.ContainsFunc(ports, func(port manifest.Field) bool { return port.Get("port").Int(0) != dnsPort })
		return beyondDNS && (len(peers) == 0 || slices.ContainsFunc(peers, func(peer manifest.Field) bool {
			return peer.Get("ipBlock").Set() || peer.Get("namespaceSelector").Set()
		}))
	})
}

// isolator returns the first policy that selects a workload's pods in a direction, unless a rule of some policy that
// does so allows the traffic.
func (s *State) isolator(workload *timeline.Item, direction string, when timeline.Moment, allows func(policy *timeline.Item, rule manifest.Field) bool) (first *timeline.Item) {
	if workload.Workload.Spec.Get("hostNetwork").True() {
		return nil
	}
	field := map[string]string{"Ingress": "ingress", "Egress": "egress"}[direction]
	for _, policy := range s.OfKind("NetworkPolicy") {
		if policy.Namespace != workload.Namespace || !policy.IsLiveAt(when) || !maySelect(policy.Get("spec", "podSelector"), workload) {
			continue
		}
		rules, types := policy.Get("spec", field).Items(), policy.Get("spec", "policyTypes").List()
		if !slices.Contains(types, direction) && (len(types) > 0 || direction == "Egress" && len(rules) == 0) {
			continue
		}
		if slices.ContainsFunc(rules, func(rule manifest.Field) bool { return allows(policy, rule) }) {
			return nil
		}
		if !asksForGeneratedLabel(manifest.Selector(policy.Get("spec", "podSelector"))) {
			first = cmp.Or(first, policy)
		}
	}
	// A network plugin's own kind of policy may allow it.
	if slices.ContainsFunc(s.custom, func(item *timeline.Item) bool { return strings.HasSuffix(item.Kind, "NetworkPolicy") }) {
		return nil
	}
	return first
}

func maySelect(podSelector manifest.Field, workload *timeline.Item) bool {
	selector := manifest.Selector(podSelector)
	return selector.Matches(podLabels(workload)) || asksForGeneratedLabel(selector)
}

func opensPort(rule manifest.Field, port Port) bool {
	ports := rule.Get("ports").Items()
	return len(ports) == 0 || port.Number == 0 || slices.ContainsFunc(ports, func(open manifest.Field) bool {
		number, name := manifest.PortOf(open.Get("port"))
		if name != "" {
			return port.Name == "" || name == port.Name
		}
		return number == 0 || number <= port.Number && port.Number <= open.Get("endPort").Int(number)
	})
}

// admitsPeer reports whether a rule's peers may include a workload's pods.
func (s *State) admitsPeer(policy *timeline.Item, peers manifest.Field, workload *timeline.Item, when timeline.Moment) bool {
	if len(peers.Items()) == 0 || workload.Workload.Spec.Get("hostNetwork").True() {
		return true
	}
	known, _ := s.NamespaceLabels(workload.Namespace, when)
	return slices.ContainsFunc(peers.Items(), func(peer manifest.Field) bool {
		inNamespace := policy.Namespace == workload.Namespace
		if selector := peer.Get("namespaceSelector"); selector.Set() {
			// The namespace may have labels that the case does not show.
			requirements, _ := manifest.Selector(selector).Requirements()
			inNamespace = !slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return known.Has(r.Key()) && !r.Matches(known) })
		}
		return peer.Get("ipBlock").Set() || inNamespace && maySelect(peer.Get("podSelector"), workload)
	})
}
