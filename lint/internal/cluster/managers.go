package cluster

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// TakenField is a field that a manifest states, and that another manager has changed since it was last applied.
type TakenField struct {
	Path model.Path
	// Manager is "autoscaler", "aggregation", "injector", "controller" or "script".
	Manager string
	// By is the object that makes it so, if that is not the item itself.
	By *timeline.Item
	// Certain is false if the manager only may have changed it.
	Certain bool
}

// TakenFields returns the fields of an update that conflict in a server-side apply.
func (s *State) TakenFields(item *timeline.Item) []TakenField {
	// A template that looks the object up may repeat what the other manager has set.
	if item.Previous == nil || item.File.LooksUp {
		return nil
	}
	switch {
	case item.Workload != nil:
		return s.takenReplicas(item)
	case item.Is("ClusterRole"):
		return s.takenRules(item)
	case item.Data() != nil:
		return s.takenData(item)
	}
	return s.takenBundles(item)
}

func (s *State) takenReplicas(item *timeline.Item) []TakenField {
	replicas := item.Get("spec", "replicas")
	stated, before := replicas.Int(-1), item.Previous.Get("spec", "replicas").Int(1)
	if stated < 0 {
		return nil
	}
	for _, e := range slices.Backward(s.effects) {
		if e.Command == "scale" && e.Key == item.Key() && item.Previous.AppliedAt < e.at && e.at < item.AppliedAt {
			if e.Replicas < 0 || e.Replicas == stated || e.Replicas == before {
				break
			}
			return []TakenField{{replicas.Path, "script", e.hook, e.certain}}
		}
	}
	for _, scaler := range slices.Concat(s.OfKind("HorizontalPodAutoscaler"), s.ofGroupKind("keda.sh", "ScaledObject")) {
		spec := scaler.Get("spec")
		target, least, most := spec.Get("scaleTargetRef"), spec.Get("minReplicas").Int(1), spec.Get("maxReplicas").Int(0)
		if scaler.Kind == "ScaledObject" {
			least, most = spec.Get("minReplicaCount").Int(0), spec.Get("maxReplicaCount").Int(100)
		}
		scales := scaler.Namespace == item.Namespace && target.Get("name").Text() == item.Name && cmp.Or(target.Get("kind").Text(), "Deployment") == item.Kind
		// An autoscaler leaves a workload without replicas alone.
		if scales && scaler.IsLiveAt(item.Run.Begin) && (before > 0 || least == 0) && (least != most || least != stated) {
			return []TakenField{{replicas.Path, "autoscaler", scaler, (before < least || before > most) && (stated < least || stated > most)}}
		}
	}
	return nil
}

func (s *State) takenData(item *timeline.Item) []TakenField {
	if blank, isBlank := BlankEntry(item.Object); isBlank {
		if filler := s.Filler(item); filler != nil {
			return []TakenField{{Path: blank.Path, Manager: "controller", By: filler}}
		}
	}
	return nil
}

func (s *State) takenRules(item *timeline.Item) []TakenField {
	selectors := item.Previous.Get("aggregationRule", "clusterRoleSelectors").Items()
	if len(selectors) == 0 || !item.Get("rules").Set() {
		return nil
	}
	taken := TakenField{Path: model.Path{"rules"}, Manager: "aggregation"}
	for _, written := range selectors {
		selector := manifest.Selector(written)
		// Every cluster has roles with these labels.
		for _, builtIn := range []string{"view", "edit", "admin"} {
			taken.Certain = taken.Certain || selector.Matches(labels.Set{"rbac.authorization.k8s.io/aggregate-to-" + builtIn: "true"})
		}
		for _, role := range s.OfKind("ClusterRole") {
			if role.Name != item.Name && role.IsLiveAt(item.Run.Begin) && len(role.Get("rules").Items()) > 0 && selector.Matches(Labels(role)) {
				taken.By, taken.Certain = role, true
			}
		}
	}
	return []TakenField{taken}
}

// ClientConfigs returns the parts of an object that tell the API server where to call: those of its webhooks, of a
// CRD's conversion, or an APIService's spec. Each may have a service and a caBundle.
func ClientConfigs(item *timeline.Item) (configs []manifest.Field) {
	switch {
	case item.Is("APIService"):
		return []manifest.Field{item.Get("spec")}
	case item.Is("CustomResourceDefinition") && item.Get("spec", "conversion", "strategy").Text() == "Webhook" && len(item.Get("spec", "versions").Items()) > 1:
		return []manifest.Field{item.Get("spec", "conversion", "webhook", "clientConfig")}
	case item.Is("MutatingWebhookConfiguration"), item.Is("ValidatingWebhookConfiguration"):
		for _, webhook := range item.Get("webhooks").Items() {
			configs = append(configs, webhook.Get("clientConfig"))
		}
	}
	return configs
}

// BundleWriter reports whether something else writes the caBundle of an object: an injector for which it is
// annotated, or else a hook that is given its name and may update it.
func (s *State) BundleWriter(item *timeline.Item) (hook *timeline.Item, found bool) {
	for key := range item.Annotations {
		if strings.HasPrefix(key, "cert-manager.io/inject-") || key == "service.beta.openshift.io/inject-cabundle" {
			return nil, true
		}
	}
	update := Access{Verbs: []string{"update", "patch"}, Group: item.Group, Resource: kube.Plural(item.Kind), Name: item.Name}
	for _, job := range s.workloads {
		if job.IsHook() && job.Run == item.Run && job.AppliedAt > item.AppliedAt && len(s.Grants(job, update)) > 0 &&
			slices.ContainsFunc(job.Workload.Scripts, func(script manifest.Script) bool {
				return script.Mentions(item.Name) && strings.Contains(script.Command, "patch")
			}) {
			return job, true
		}
	}
	return nil, false
}

func (s *State) takenBundles(item *timeline.Item) []TakenField {
	for _, config := range ClientConfigs(item) {
		if bundle := config.Get("caBundle"); bundle.Set() {
			if hook, found := s.BundleWriter(item.Previous); found {
				return []TakenField{{Path: bundle.Path, Manager: "injector", By: hook}}
			}
			// A chart that brings a certificate of its own leaves none to its controller.
			const shortestCertificate = 100
			if len(bundle.Text()) < shortestCertificate {
				if filler := s.Filler(item); filler != nil {
					return []TakenField{{Path: bundle.Path, Manager: "controller", By: filler}}
				}
			}
		}
	}
	return nil
}
