package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Request is a script's request with its kind and namespace worked out.
type Request struct {
	script.Request
	// Key has no Kind if that is not known. Its Namespace may be unknown, and is empty for all namespaces.
	Key timeline.ObjectKey
	// Group and Plural name the kind in a role's rules.
	Group, Plural string
}

// Resolve works out what a request of a workload's script is about.
func (s *State) Resolve(by *timeline.Item, request script.Request) Request {
	r := Request{Request: request, Key: timeline.ObjectKey{Name: request.Name}}
	name, suffix, _ := strings.Cut(request.Resource, ".")
	// The suffix is the start of a group, and may have a version before it.
	inGroup := func(group string) bool {
		_, unversioned, _ := strings.Cut(suffix, ".")
		return strings.HasPrefix(group, suffix) || strings.HasPrefix(suffix, "v") && group == unversioned
	}
	namespaced := true
	if kind, known := kube.KindNamed(name); known && inGroup(kind.Group) {
		r.Key.Kind, r.Group, r.Plural, namespaced = kind.Kind, kind.Group, kube.Plural(kind.Kind), !kube.ClusterScoped(kind.Kind)
	}
	for _, crd := range s.OfKind("CustomResourceDefinition") {
		group, names := crd.Get("spec", "group").Text(), crd.Get("spec", "names")
		kind, plural := names.Get("kind").Text(), names.Get("plural").Text()
		if r.Key.Kind == "" && inGroup(group) && (name == plural || name == strings.ToLower(kind) || slices.Contains(names.Get("shortNames").List(), name)) {
			r.Key.Kind, r.Key.Group, r.Group, r.Plural, namespaced = kind, group, group, plural, crd.Get("spec", "scope").Text() != "Cluster"
		}
	}
	if namespaced && !request.AllNamespaces {
		r.Key.Namespace = cmp.Or(request.Namespace, by.Namespace)
	}
	return r
}

// IsExact reports whether the request is for one known object.
func (r Request) IsExact() bool {
	return r.Key.Kind != "" && r.Name != "" && script.IsKnown(r.Name+r.Key.Namespace)
}

// Subjects returns all versions of the objects that a request names or selects. A workload stands for its pods.
// known is false if it may be about others.
func (s *State) Subjects(r Request) (subjects []*timeline.Item, known bool) {
	if r.IsExact() {
		if set := r.Name[:max(strings.LastIndex(r.Name, "-"), 0)]; r.Key.Kind == "Pod" && len(s.versions[r.Key]) == 0 {
			return s.versions[timeline.BuiltInKey("StatefulSet", r.Key.Namespace, set)], true
		}
		return s.versions[r.Key], true
	}
	selector, err := labels.Parse(r.Selector)
	if err != nil || r.Key.Kind == "" || r.Name != "" || r.Selector == "" || !script.IsKnown(r.Key.Namespace) || asksForGeneratedLabel(selector) {
		return nil, false
	}
	candidates, labelsOf := s.ofGroupKind(r.Key.Group, r.Key.Kind), Labels
	if r.Key.Kind == "Pod" && r.Key.Group == "" {
		candidates, labelsOf = s.workloads, podLabels
	}
	for _, item := range candidates {
		if (r.Key.Namespace == "" || item.Namespace == r.Key.Namespace) && selector.Matches(labelsOf(item)) {
			subjects = append(subjects, item)
		}
	}
	return subjects, true
}

// Labels returns the labels of an object in the cluster.
func Labels(item *timeline.Item) labels.Set {
	set := labels.Set(maps.Clone(item.Labels))
	if item.Is("Job") && len(set) == 0 {
		set = podLabels(item)
	}
	if item.Phase == timeline.PhaseRegular && item.Run.Release.Deployer == model.Helm {
		set[manifest.ManagedByLabel] = "Helm"
	}
	return set
}

func podLabels(workload *timeline.Item) labels.Set {
	set := maps.Clone(workload.Workload.Labels)
	if workload.Is("Job") {
		set["job-name"], set["batch.kubernetes.io/job-name"] = workload.Name, workload.Name
	}
	return set
}

// generatedLabels are those that differ from pod to pod, or from revision to revision.
var generatedLabels = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"controller-uid", "batch.kubernetes.io/controller-uid",
}

func asksForGeneratedLabel(selector labels.Selector) bool {
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return slices.Contains(generatedLabels, r.Key()) })
}

// MayConcern reports whether a request may be about an object.
func (r Request) MayConcern(key timeline.ObjectKey) bool {
	matches := func(given, actual string) bool { return given == "" || given == actual || !script.IsKnown(given) }
	return matches(r.Key.Kind, key.Kind) && (r.Key.Kind != "" || !script.IsKnown(r.Resource)) && matches(r.Key.Namespace, key.Namespace) && matches(r.Name, key.Name)
}
