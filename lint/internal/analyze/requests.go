package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// isOwnWork reports whether a script may itself create or delete what one of its requests is about.
func (a *analyzer) isOwnWork(item *timeline.Item, w waitingContainer, call *script.Call, request cluster.Request) bool {
	return slices.ContainsFunc(w.process.Calls, func(other *script.Call) bool {
		return other != call && slices.ContainsFunc(other.Requests, func(r script.Request) bool {
			return slices.Contains([]string{"create", "apply", "replace", "delete"}, r.Command) && a.Resolve(item, r).MayConcern(request.Key)
		})
	})
}

// accessNeed returns a need with a State if the API server would not take a request from a workload's pods.
func (a *analyzer) accessNeed(item *timeline.Item, w waitingContainer, request cluster.Request, isOwnWork bool) facts.Need {
	key := timeline.BuiltInKey("ServiceAccount", item.Namespace, item.Workload.Account())
	account := a.InTimeFor(item, key)
	need := facts.Need{Kind: key.Kind, Name: key.Name, Provider: refs(account), Inferred: "calls the API server"}
	// The pod does not start without its account, which is a need of its own.
	if account == nil && len(a.Versions(key)) > 0 {
		return facts.Need{}
	}
	if lacksToken(item, w, account) {
		need.State = needNoToken
		return need
	}
	if policy := a.APIBlocker(item, item.PodsStartAt()); policy != nil {
		return facts.Need{Kind: "Service", Name: "kubernetes", State: needBlocked, Detail: "443", Provider: refs(policy), Inferred: need.Inferred}
	}
	exists := request.IsExact() && !isOwnWork && (a.LiveAt(request.Key, item.AppliedAt) != nil || a.Maker(request.Key, item.AppliedAt) != nil)
	for _, access := range request.Accesses(exists) {
		unmet, granted := a.grantNeed(item, access)
		switch {
		case granted:
		case unmet.State != "":
			unmet.Inferred = need.Inferred
			return unmet
		case access.Resource != "" && a.givesAllRoles(item, account):
			need.State, need.Detail = needForbidden, access.Verbs[0]+" "+access.Resource
			return need
		}
	}
	return facts.Need{}
}

// givesAllRoles reports whether the case can be taken to hold every binding of a workload's account: if it makes the
// account, or if the pods run as the default one although their chart binds roles.
func (a *analyzer) givesAllRoles(item, account *timeline.Item) bool {
	isOwn := account != nil && account.Phase != timeline.PhaseExisting
	if account == nil && item.Workload.Account() == "default" {
		isOwn = len(item.Run.OfKind("RoleBinding"))+len(item.Run.OfKind("ClusterRoleBinding")) > 0
	}
	return isOwn && !item.Run.Partial && !isLeftToUser(item.Run, manifest.Reference{Kind: "ServiceAccount"})
}

// lacksToken reports whether a container has no credentials for the API server.
func lacksToken(item *timeline.Item, w waitingContainer, account *timeline.Item) bool {
	mounts := item.Workload.Spec.Get("automountServiceAccountToken")
	if !mounts.Set() && account != nil {
		mounts = account.Get("automountServiceAccountToken")
	}
	return mounts.Value == false && !slices.ContainsFunc(item.Get(w.Path...).Get("volumeMounts").Items(), func(mount manifest.Field) bool {
		path := mount.Get("mountPath").Text()
		return strings.Contains(path, "/secrets/kubernetes.io") || strings.Contains(path, ".kube")
	})
}

// grantNeed reports whether a workload's account has an access in time. If not, the need has a State if a binding or a
// role that gives it comes too late, or is gone.
func (a *analyzer) grantNeed(item *timeline.Item, access cluster.Access) (need facts.Need, granted bool) {
	for _, grant := range a.Grants(item, access) {
		if grant.Role == nil && !item.Run.Partial && isChartMadeName(grant.Binding, grant.Binding.Get("roleRef", "name").Text()) {
			continue
		}
		lacking := grant.Binding
		if item.GetsInTime(grant.Binding) {
			if lacking = grant.Role; lacking == nil || item.GetsInTime(lacking) {
				return facts.Need{}, true
			}
		}
		// An older version of a role that has lost the rule is neither late nor deleted.
		if unmet := missed(item, []*timeline.Item{lacking}); unmet.State != "" && unmet.Detail != string(timeline.BeforeHookCreation) && need.State != needLate {
			need = unmet
		}
	}
	return need, false
}

// subjectNeed returns a need with a State if what a request is about is not as it expects, and how it then turns out.
func (a *analyzer) subjectNeed(item *timeline.Item, request cluster.Request) (facts.Need, script.Status) {
	subjects, known := a.Subjects(request)
	if request.Command == "create" && request.IsExact() {
		maker := cmp.Or(a.LiveAt(request.Key, item.AppliedAt), a.Maker(request.Key, item.AppliedAt))
		if maker == nil || a.MayHave(request.Key, maker.AppliedAt, item.AppliedAt, "delete") {
			return facts.Need{}, script.Undecided
		}
		return facts.Need{Kind: request.Key.Kind, Name: request.Name, State: needExists, Provider: refs(maker), Inferred: "creates it"}, script.Fails
	}
	status := statusIfAbsent(request)
	if !known || status == script.Succeeds || a.MayHave(request.Key, 0, min(item.Deadline(), item.AppliedAt), "create", "apply") {
		return facts.Need{}, script.Undecided
	}
	need := missed(item, subjects)
	if len(subjects) == 0 {
		need = a.unmatchedNeed(item, request)
	}
	need.Inferred = "waits for it"
	if !slices.Contains([]string{"get", "wait", "rollout status"}, request.Command) {
		need.Inferred = "runs kubectl " + request.Command + " on it"
	}
	return need, status
}

// statusIfAbsent says how a request turns out if nothing has its name or matches its selector.
func statusIfAbsent(request cluster.Request) script.Status {
	switch isLenient := request.AbsenceIsFine || request.Name == ""; {
	case request.Command == "apply", request.Command == "create":
		return script.Succeeds
	case request.Command == "get" && isLenient:
		return script.FindsNothing
	case request.Command == "wait" && !request.AbsenceIsFine, !isLenient:
		return script.Fails
	}
	return script.Succeeds
}

var workloadKinds = []string{"Pod", "Job", "Deployment", "StatefulSet", "DaemonSet"}

// unmatchedNeed returns a need with a State if a request is for a workload of the chart's own, and no step has one.
// Objects of other kinds are too often made at run time.
func (a *analyzer) unmatchedNeed(item *timeline.Item, request cluster.Request) facts.Need {
	if request.Key.Group != "" || !slices.Contains(workloadKinds, request.Key.Kind) {
		return facts.Need{}
	}
	if request.Name != "" {
		return a.absentNeed(item, request.Key)
	}
	if release := item.Run.Release.Name; release == "" || !strings.Contains(request.Selector, "="+release) || request.Key.Namespace != item.Namespace {
		return facts.Need{}
	}
	return facts.Need{
		Kind: request.Key.Kind, Name: request.Selector, State: needAbsent, Detail: "selector", ChartMadeName: true,
		SuppliedElsewhere: item.Run.Partial || slices.ContainsFunc(a.CustomResources(), func(other *timeline.Item) bool { return mayAskFor(other, other.Name) }),
	}
}
