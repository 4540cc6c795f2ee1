package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addDenials adds what the server's built-in admission refuses of a valid object, because of other objects of the case.
func (a *analyzer) addDenials(item *timeline.Item) {
	if item.Workload != nil {
		a.addMissingClass(item, "PriorityClass", "priorityClassName")
		a.addMissingClass(item, "RuntimeClass", "runtimeClassName")
	}
	// An update creates nothing, except the pods of a workload.
	if item.Namespace == "" || item.Previous != nil && (item.Workload == nil || item.Kind == "Pod") {
		return
	}
	namespace, quotas := a.namespaceAt(item), a.liveIn(item, "ResourceQuota")
	if len(quotas)+len(namespace.LimitRanges) == 0 && (item.Workload == nil || !apiserver.EnforcesPodSecurity(namespace.Labels)) {
		return
	}
	admission := a.Server.Admit(item.Object, namespace)
	for _, denial := range admission.Denials {
		_, by := a.NamespaceLabels(item.Namespace, item.AppliedAt)
		if denial.By != nil {
			by = a.LiveAt(timeline.BuiltInKey(denial.By.Kind, item.Namespace, denial.By.Name), item.AppliedAt)
		}
		if by.Workload != nil {
			denial.Assumes = fmt.Sprintf("%s %q has labelled the namespace, and no one has since", by.Kind, by.Name)
		}
		a.addViolation(item, denial.Violation).By = []facts.Ref{by.Ref()}
	}
	for _, quota := range quotas {
		if len(admission.Denials) == 0 && a.addQuotaDenial(item, admission, quota) {
			return
		}
	}
}

// liveIn returns the objects of a kind that are in the item's namespace when it is applied.
func (a *analyzer) liveIn(item *timeline.Item, kind string) []*timeline.Item {
	var live []*timeline.Item
	for _, other := range a.OfKind(kind) {
		if other.Namespace == item.Namespace && other.Name != "" && other.IsLiveAt(item.AppliedAt) && !other.Run.UnorderedWith(item.Run) {
			live = append(live, other)
		}
	}
	return live
}

func (a *analyzer) namespaceAt(item *timeline.Item) (namespace apiserver.Namespace) {
	namespace.Labels, _ = a.NamespaceLabels(item.Namespace, item.AppliedAt)
	for _, limits := range a.liveIn(item, "LimitRange") {
		namespace.LimitRanges = append(namespace.LimitRanges, limits.Object)
	}
	return namespace
}

// addQuotaDenial reports whether a quota refuses the item. It counts only what is sure to be there, so the real usage
// can only be higher.
func (a *analyzer) addQuotaDenial(item *timeline.Item, admission apiserver.Admission, quota *timeline.Item) bool {
	budget := a.Server.NewBudget(quota.Object)
	for _, other := range a.Items() {
		if other.AppliedAt >= item.AppliedAt {
			break
		}
		if other.Namespace == item.Namespace && other.Key() != item.Key() && other.IsLiveAt(item.AppliedAt) && other.IsLiveAt(item.Run.End) {
			pods, claims := a.quotaCounts(other)
			if other.Workload != nil && other.Workload.RunsToCompletion {
				pods = 0
			}
			// The first object that does not fit has the finding.
			if denial := budget.Charge(a.admitted(other), pods, claims); denial != nil && denial.Exceeds && other.AppliedAt > quota.AppliedAt {
				return false
			}
		}
	}
	pods, claims := a.quotaCounts(item)
	if item.Workload != nil && item.Surges() && item.ReplacesPods() {
		pods++
	}
	denial := budget.Charge(admission, pods, claims)
	if denial == nil {
		return false
	}
	fact := a.addViolation(item, denial.Violation)
	fact.By = []facts.Ref{quota.Ref()}
	switch {
	case denial.Exceeds && quota.Get("status", "used").Set():
		fact.Assumes = []string{"the usage in the quota's status does not count this release already"}
	case !denial.Tolerated && !a.PausesBetween(quota.AppliedAt, item.AppliedAt):
		fact.Assumes = []string{"the quota's controller has seen the new quota by then"}
	}
	return true
}

// admitted is the item's way through admission, which a quota asks about many times.
func (a *analyzer) admitted(item *timeline.Item) apiserver.Admission {
	admission, known := a.admissions[item]
	if !known {
		admission = a.Server.Admit(item.Object, a.namespaceAt(item))
		a.admissions[item] = admission
	}
	return admission
}

// quotaCounts returns how many pods, and how many sets of claims, an item needs at once.
func (a *analyzer) quotaCounts(item *timeline.Item) (pods, claims int) {
	switch {
	case item.Workload == nil || !item.StartsPods():
		return 0, 0
	case item.Kind == "DaemonSet" && !item.Workload.Spec.Get("nodeSelector").Set() && !item.Workload.Spec.Get("affinity").Set():
		return max(a.Cluster.Nodes, 1), 0
	}
	return item.Replicas(), item.Replicas()
}

var systemPriorityClasses = []string{"system-cluster-critical", "system-node-critical"}

// addMissingClass adds a class that a pod names and no step applies, if the case shows that the cluster lacks it.
func (a *analyzer) addMissingClass(item *timeline.Item, kind, field string) {
	name := item.Workload.Spec.Get(field)
	if name.Text() == "" || len(a.Versions(timeline.BuiltInKey(kind, "", name.Text()))) > 0 || slices.Contains(systemPriorityClasses, name.Text()) {
		return
	}
	v := apiserver.Violation{Reason: "missing-class", Path: name.Path, Detail: fmt.Sprintf("there is no %s %q", kind, name.Text()), Tolerated: item.Kind != "Pod"}
	unused := slices.IndexFunc(item.Run.OfKind(kind), func(class *timeline.Item) bool {
		return !slices.ContainsFunc(a.Workloads(), func(w *timeline.Item) bool { return w.Workload.Spec.Get(field).Text() == class.Name })
	})
	switch classes := a.OfKind(kind); {
	case kind == "PriorityClass" && strings.HasPrefix(name.Text(), "system-"):
		v.Fix = "Write " + strings.Join(systemPriorityClasses, " or ") + ". No other class may begin with system-."
	case len(classes) > 0 && classes[0].Phase == timeline.PhaseExisting:
		v.Assumes = "--existing lists each " + kind + " of the cluster"
	case unused >= 0:
		v.Assumes, v.Fix = "nothing else creates it", fmt.Sprintf("Name the %s that the chart makes, %q.", kind, item.Run.OfKind(kind)[unused].Name)
	case isChartMadeName(item, name.Text()):
		v.Assumes = "nothing else creates it"
	default:
		return
	}
	a.addViolation(item, v)
}

// addProjectDenial adds an object of a kind that its Application's project does not allow.
func (a *analyzer) addProjectDenial(item *timeline.Item) {
	project := item.Run.Release.Project
	// Only its CRD says whether a custom resource has a namespace.
	if project == nil || !item.BuiltIn() && len(a.CRDs(item.Group, item.Kind)) == 0 {
		return
	}
	has := func(patterns []model.KindPattern) bool {
		return slices.ContainsFunc(patterns, func(pattern model.KindPattern) bool { return pattern.Matches(item.Group, item.Kind, item.Name) })
	}
	scope, isAllowed, isDenied := "cluster", has(project.ClusterAllowed), has(project.ClusterDenied)
	if item.Namespace != "" {
		scope, isAllowed, isDenied = "namespace", len(project.NamespacedAllowed) == 0 || has(project.NamespacedAllowed), has(project.NamespacedDenied)
	}
	if isAllowed && !isDenied {
		return
	}
	fix := fmt.Sprintf("Add {group: %q, kind: %s} to the project's %sResourceWhitelist, or move the Application to another project.", item.Group, item.Kind, scope)
	if isDenied {
		fix = fmt.Sprintf("Take the kind off the project's %sResourceBlacklist, or move the Application to another project.", scope)
	}
	a.addViolation(item, apiserver.Violation{Reason: "project", Path: model.Path{"kind"}, Detail: project.Name, Fix: fix})
}
