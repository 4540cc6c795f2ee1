package analyze

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// webhook is one entry of a webhook configuration that a Service answers.
type webhook struct {
	manifest.Field
	configuration *timeline.Item
	failsClosed   bool
	exact         bool
	service       timeline.ObjectKey
	rules         []webhookRule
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
	labels    map[string]string
	// item is the object itself, or nil for the pods of a workload.
	item *timeline.Item
	at   timeline.Moment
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
		service := entry.Get("clientConfig", "service")
		if !service.Set() {
			continue
		}
		policy, match := entry.Get("failurePolicy").Text(), entry.Get("matchPolicy").Text()
		w := &webhook{
			Field: entry, configuration: configuration,
			failsClosed: policy == "Fail" || policy == "" && !beta, exact: match == "Exact" || match == "" && beta,
			service: timeline.BuiltInKey("Service", service.Get("namespace").Text(), service.Get("name").Text()),
		}
		for _, rule := range entry.Get("rules").Items() {
			w.rules = append(w.rules, webhookRule{
				rule.Get("operations").List(), rule.Get("apiGroups").List(), rule.Get("apiVersions").List(),
				rule.Get("resources").List(), cmp.Or(rule.Get("scope").Text(), "*"),
			})
		}
		for _, workload := range a.Workloads() {
			selected := slices.ContainsFunc(a.Versions(w.service), func(service *timeline.Item) bool { return selects(service, workload) })
			if selected && !workload.Workload.RunsToCompletion {
				w.servers = append(w.servers, workload)
			}
		}
		webhooks = append(webhooks, w)
	}
	return webhooks
}

func (w *webhook) conditional() bool { return len(w.Get("matchConditions").Items()) > 0 }

// intercepts reports whether the API server would send a request to a webhook. It ignores matchConditions.
func (a *analyzer) intercepts(w *webhook, r request) bool {
	if !slices.ContainsFunc(w.rules, func(rule webhookRule) bool { return rule.covers(r, w.exact) }) {
		return false
	}
	selected := manifest.Selector(w.Get("objectSelector"))
	wasSelected := r.item != nil && r.item.Previous != nil && selected.Matches(labels.Set(r.item.Previous.Labels))
	if !selected.Matches(labels.Set(r.labels)) && !wasSelected {
		return false
	}
	namespace := r.namespace
	if r.resource == "namespaces" {
		namespace = r.item.Name
	}
	return namespace == "" || manifest.Selector(w.Get("namespaceSelector")).Matches(a.namespaceLabels(namespace, r.at))
}

func matchesOrWildcard(allowed []string, value string) bool {
	return slices.Contains(allowed, "*") || slices.Contains(allowed, value)
}

func (w *webhook) watchesGroup(group string) bool {
	return slices.ContainsFunc(w.rules, func(rule webhookRule) bool { return matchesOrWildcard(rule.groups, group) })
}

func (rule webhookRule) covers(r request, exact bool) bool {
	scope := "Namespaced"
	if r.namespace == "" {
		scope = "Cluster"
	}
	return matchesOrWildcard(rule.operations, r.operation) && matchesOrWildcard(rule.groups, r.group) && (!exact || matchesOrWildcard(rule.versions, r.version)) &&
		(matchesOrWildcard(rule.resources, r.resource) || slices.Contains(rule.resources, "*/*") || slices.Contains(rule.resources, r.resource+"/*")) &&
		(rule.scope == "*" || rule.scope == scope)
}

// namespaceLabels returns the labels that the case gives a namespace, and the one that the API server adds.
func (a *analyzer) namespaceLabels(name string, when timeline.Moment) labels.Set {
	set := labels.Set{"kubernetes.io/metadata.name": name}
	if namespace := a.LiveAt(timeline.BuiltInKey("Namespace", "", name), when+1); namespace != nil {
		maps.Copy(set, namespace.Labels)
	}
	return set
}

func podRequest(workload *timeline.Item) request {
	return request{operation: "CREATE", version: "v1", resource: "pods", namespace: workload.Namespace, labels: workload.Workload.Labels, at: workload.AppliedAt}
}

// objectRequest returns the request that applies an item, and whether webhooks can see it at all.
func (a *analyzer) objectRequest(item *timeline.Item) (request, bool) {
	r := request{
		operation: "CREATE", group: item.Group, version: strings.TrimPrefix(item.APIVersion, item.Group+"/"),
		resource: a.resource(item), namespace: item.Namespace, labels: maps.Clone(item.Labels), item: item, at: item.AppliedAt,
	}
	if item.Phase == timeline.PhaseRegular && item.Run.Info.Deployer == "helm" {
		r.labels["app.kubernetes.io/managed-by"] = "Helm"
	}
	if item.Previous != nil {
		r.operation = "UPDATE"
	}
	// Helm 3 sends no patch for an object that has not changed.
	return r, !isWebhookConfiguration(item) && (!item.Unchanged() || a.Helm.Has(helmver.ServerSideApply))
}

// resource returns the plural name of the item's kind, as a webhook's rules list it.
func (a *analyzer) resource(item *timeline.Item) string {
	if known := a.CRDs(item.Group, item.Kind); len(known) > 0 {
		return known[0].Get("spec", "names", "plural").Text()
	}
	if vowelThenY.MatchString(item.Kind) {
		return strings.ToLower(item.Kind) + "s"
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: item.Kind})
	return plural.Resource
}

// vowelThenY matches the kinds, such as Gateway, for which Kubernetes' guess at the plural is wrong.
var vowelThenY = regexp.MustCompile(`[aeou]y$`)
