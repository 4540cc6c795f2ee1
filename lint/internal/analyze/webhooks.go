package analyze

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// webhook is one entry of a webhook configuration that a Service answers.
type webhook struct {
	manifest.Field
	configuration       *timeline.Item
	failsClosed         bool
	exact               bool
	service             timeline.ObjectKey
	rules               []webhookRule
	objects, namespaces labels.Selector
	// servers are all versions of the workloads behind the Service.
	servers []*timeline.Item
}

type webhookRule struct {
	operations, groups, versions, resources []string
	scope                                   string
}

// request is a write that the API server may send to a webhook.
type request struct {
	operation, group, version, resource string
	// namespace is empty for a cluster-scoped object.
	namespace string
	// item is the object itself, or the workload if forPods is set.
	item    *timeline.Item
	forPods bool
	at      timeline.Moment
}

func isWebhookConfiguration(item *timeline.Item) bool {
	return item.Is("ValidatingWebhookConfiguration") || item.Is("MutatingWebhookConfiguration")
}

func (a *analyzer) webhookConfigurations() []*timeline.Item {
	return slices.Concat(a.OfKind("MutatingWebhookConfiguration"), a.OfKind("ValidatingWebhookConfiguration"))
}

func (a *analyzer) webhooksOf(configuration *timeline.Item) []*webhook {
	var webhooks []*webhook
	beta := strings.HasSuffix(configuration.APIVersion, "v1beta1")
	for _, entry := range configuration.Get("webhooks").Items() {
		if !entry.Get("clientConfig", "service").Set() {
			continue
		}
		policy, match := entry.Get("failurePolicy").Text(), entry.Get("matchPolicy").Text()
		w := &webhook{
			Field: entry, configuration: configuration,
			failsClosed: policy == "Fail" || policy == "" && !beta, exact: match == "Exact" || match == "" && beta,
			service: calledService(entry.Get("clientConfig")),
			objects: manifest.Selector(entry.Get("objectSelector")), namespaces: manifest.Selector(entry.Get("namespaceSelector")),
		}
		for _, rule := range entry.Get("rules").Items() {
			w.rules = append(w.rules, webhookRule{
				rule.Get("operations").List(), rule.Get("apiGroups").List(), rule.Get("apiVersions").List(),
				rule.Get("resources").List(), cmp.Or(rule.Get("scope").Text(), "*"),
			})
		}
		w.servers = a.serversOf(w.service)
		webhooks = append(webhooks, w)
	}
	return webhooks
}

func (w *webhook) conditional() bool { return len(w.Get("matchConditions").Items()) > 0 }

// intercepts reports whether the API server would send a request to a webhook. It ignores matchConditions.
func (a *analyzer) intercepts(w *webhook, r request) bool {
	if !slices.ContainsFunc(w.rules, func(rule webhookRule) bool {
		return rule.covers(r) && rule.coversVersion(a.equivalentVersions(w, r))
	}) {
		return false
	}
	return w.selectsObject(r) && a.selectsNamespace(w, r)
}

func (w *webhook) selectsObject(r request) bool {
	switch {
	case w.objects.Empty():
		return true
	case r.forPods:
		return w.objects.Matches(labels.Set(r.item.Workload.Labels))
	}
	return w.objects.Matches(cluster.Labels(r.item)) || r.operation == "UPDATE" && w.objects.Matches(cluster.Labels(r.item.Previous))
}

func (a *analyzer) selectsNamespace(w *webhook, r request) bool {
	namespace := r.namespace
	if r.resource == "namespaces" {
		namespace = r.item.Name
	}
	if namespace == "" || w.namespaces.Empty() {
		return true
	}
	set, _ := a.NamespaceLabels(namespace, r.at+1)
	return w.namespaces.Matches(set)
}

// equivalentVersions returns the versions of which a webhook must list one to get a request, or nil if any will do.
func (a *analyzer) equivalentVersions(w *webhook, r request) (versions []string) {
	if w.exact {
		return []string{r.version}
	}
	if r.forPods || r.item.BuiltIn() {
		return nil
	}
	if crd := a.definitionOf(r.item); crd != nil {
		for _, served := range crd.ServedVersions() {
			versions = append(versions, path.Base(served))
		}
	}
	return versions
}

func (w *webhook) resources() []string {
	var resources []string
	for _, rule := range w.rules {
		resources = append(resources, rule.resources...)
	}
	slices.Sort(resources)
	return slices.Compact(resources)
}

func matchesOrWildcard(allowed []string, value string) bool {
	return slices.Contains(allowed, "*") || slices.Contains(allowed, value)
}

func (w *webhook) watchesGroup(group string) bool {
	return slices.ContainsFunc(w.rules, func(rule webhookRule) bool { return matchesOrWildcard(rule.groups, group) })
}

func (rule webhookRule) covers(r request) bool {
	scope := "Namespaced"
	if r.namespace == "" {
		scope = "Cluster"
	}
	return matchesOrWildcard(rule.operations, r.operation) && matchesOrWildcard(rule.groups, r.group) &&
		(matchesOrWildcard(rule.resources, r.resource) || slices.Contains(rule.resources, "*/*") || slices.Contains(rule.resources, r.resource+"/*")) &&
		(rule.scope == "*" || rule.scope == scope)
}

func (rule webhookRule) coversVersion(versions []string) bool {
	return versions == nil || slices.ContainsFunc(versions, func(version string) bool { return matchesOrWildcard(rule.versions, version) })
}

func podRequest(workload *timeline.Item) request {
	return request{operation: "CREATE", version: "v1", resource: "pods", namespace: workload.Namespace, item: workload, forPods: true, at: workload.AppliedAt}
}

// objectRequest returns the request that applies an item, and whether webhooks can see it at all.
func (a *analyzer) objectRequest(item *timeline.Item) (request, bool) {
	r := request{
		operation: "CREATE", group: item.Group, version: strings.TrimPrefix(item.APIVersion, item.Group+"/"),
		resource: a.resource(item), namespace: item.Namespace, item: item, at: item.AppliedAt,
	}
	if item.Previous != nil {
		r.operation = "UPDATE"
	}
	// Helm 3 sends no patch for an object that has not changed.
	return r, !isWebhookConfiguration(item) && (!item.Unchanged() || item.Run.Info.ServerSide)
}

// resource returns the plural name of the item's kind, as a webhook's rules list it.
func (a *analyzer) resource(item *timeline.Item) string {
	if known := a.CRDs(item.Group, item.Kind); len(known) > 0 {
		return known[0].Get("spec", "names", "plural").Text()
	}
	return kube.Plural(item.Kind)
}

// isBroad reports whether a webhook meets the objects of people who have never heard of it.
func (w *webhook) isBroad() bool {
	labels := slices.Concat(w.Get("namespaceSelector", "matchLabels").Keys(), w.Get("objectSelector", "matchLabels").Keys())
	isOptIn := slices.ContainsFunc(labels, func(label string) bool { return label != "kubernetes.io/metadata.name" })
	return !isOptIn && slices.ContainsFunc(w.Get("rules").Items(), func(rule manifest.Field) bool {
		return slices.ContainsFunc(rule.Get("apiGroups").Items(), func(group manifest.Field) bool { return group.Text() == "*" || kube.BuiltIn(group.Text()) })
	})
}
