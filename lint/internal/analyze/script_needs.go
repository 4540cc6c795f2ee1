package analyze

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	// awaitsWorkload matches `kubectl wait job/NAME`, `kubectl rollout status deploy NAME` and their kin.
	awaitsWorkload = regexp.MustCompile(`(?i)\b(jobs?(?:-wr|-we)?|deploy(?:ments?)?|statefulsets?|sts|daemonsets?|ds)(?:\.\w+)?[/ ]+["']?([a-z0-9][-a-z0-9.]*)`)
	pollsObject    = regexp.MustCompile(`(?:until|while !)[^\n;]*\bget (secrets?|configmaps?|cm)[/ ]+["']?([a-z0-9][-a-z0-9.]*)`)
	awaitsLabelled = regexp.MustCompile(`\bjobs?\b[^\n;]*\s(?:-l|--selector)[ =]*["']?([^\s"';]+)`)
	// nonWaitingKubectl matches the commands that name a workload and do not wait for it.
	nonWaitingKubectl = regexp.MustCompile(`kubectl\b[^\n;&|]*?\s(rollout restart|delete|scale|patch|create|label|annotate|set)\s[^\n;&|]*`)
	// advertisedAddress matches an address that an application hands to its clients and does not connect to.
	advertisedAddress = regexp.MustCompile(`(?i)(public|external|callback|redirect|advertise|frontend|site_|root_url|origin)[\w-]*(=\S+|$)`)
	connectCommand    = regexp.MustCompile(`wait|\buntil\b|\bwhile\b|\bnc\b|\bcurl\b|\bwget\b|_isready|\bpsql\b|\bmysql|\bredis-cli\b|\bmongo|://`)
	addressName       = regexp.MustCompile(`(?i)(HOST|HOSTNAME|URL|URI|ADDR|ADDRESS|DSN|SERVERS?|ENDPOINT)$`)
	awaitsSchema      = regexp.MustCompile(`(?i)(wait|check)[-_ a-z]{0,20}(migrat|schema)|migrate --check`)
	makesSchema       = regexp.MustCompile(`(?i)migrat|schema|db[-_ ](upgrade|init|setup)`)
)

var kindsByPrefix = map[string]string{
	"jo": "Job", "de": "Deployment", "st": "StatefulSet", "da": "DaemonSet", "ds": "DaemonSet",
	"se": "Secret", "co": "ConfigMap", "cm": "ConfigMap",
}

// mayWait is a cheap test for words that every wait has. Running the patterns on all scripts would cost as much as
// rendering does.
func mayWait(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "wait") || strings.Contains(lower, "rollout status") || manifest.HasWord(lower, "until") || manifest.HasWord(lower, "while")
}

// inferredNeeds reads a workload's scripts for what they wait for or connect to, and returns what of that comes too
// late.
func (a *analyzer) inferredNeeds(item *timeline.Item) []facts.Need {
	if item.ReadyBy == 0 {
		return nil
	}
	var needs []facts.Need
	late := func(container facts.Container, provider *timeline.Item, inferred string) {
		if provider == nil || provider.Key() == item.Key() || slices.ContainsFunc(a.Versions(provider.Key()), item.GetsInTime) {
			return
		}
		need := facts.Need{Path: container.Path, Kind: provider.Kind, Name: provider.Name, State: needLate, Inferred: inferred, Provider: []facts.Ref{provider.Ref()}}
		if provider.AppliedAt < item.AppliedAt {
			need.State = needDeleted
		}
		needs = append(needs, need)
	}
	for _, waiting := range a.waitingContainers(item) {
		container, script, text := waiting.Container, waiting.script, waiting.text
		late(container, a.awaitedWorkload(item, text), "container "+container.Name+" waits for it")
		if waiting.mustExit || pollLoop.MatchString(script.Command) {
			for _, service := range contactedServices(script, a.laterServices(item)) {
				late(container, service, "container "+container.Name+" connects to it")
			}
		}
		if waiting.mustExit && strings.Contains(text, "kubectl") {
			late(container, a.lateBinding(item), "container "+container.Name+" runs kubectl")
		}
		for _, service := range a.polledServices(item, script) {
			late(container, a.lateBackend(item, service), "container "+container.Name+" waits for its Service")
		}
		if container.Init {
			late(container, a.awaitedMigration(item, text), "container "+container.Name+" waits for the migrations that it runs")
		}
	}
	return needs
}

// awaitedByLabel returns a Job that a label selector in the text matches, unless some matching Job comes in time.
func (a *analyzer) awaitedByLabel(item *timeline.Item, text string) (late *timeline.Item) {
	match := awaitsLabelled.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	selector, err := labels.Parse(match[1])
	if err != nil {
		return nil
	}
	for _, job := range item.Run.OfKind("Job") {
		if job != item && job.Namespace == item.Namespace && selector.Matches(labels.Set(job.Labels)) {
			if item.GetsInTime(job) {
				return nil
			}
			late = cmp.Or(late, job)
		}
	}
	return late
}

// awaitedByName returns the versions of each object for which a text waits by name.
func (a *analyzer) awaitedByName(item *timeline.Item, text string) [][]*timeline.Item {
	if !mayWait(text) {
		return nil
	}
	text = nonWaitingKubectl.ReplaceAllString(text, "")
	var named [][]*timeline.Item
	for _, match := range append(awaitsWorkload.FindAllStringSubmatch(text, -1), pollsObject.FindAllStringSubmatch(text, -1)...) {
		if versions := a.Versions(timeline.BuiltInKey(kindsByPrefix[strings.ToLower(match[1][:2])], item.Namespace, match[2])); len(versions) > 0 {
			named = append(named, versions)
		}
	}
	return named
}

// awaitedWorkload returns an object that the text waits for, by name or by label, and that does not come in time.
func (a *analyzer) awaitedWorkload(item *timeline.Item, text string) *timeline.Item {
	if !mayWait(text) {
		return nil
	}
	for _, other := range slices.Concat(a.awaitedByName(item, text)...) {
		if other != item && other.Run.Declared == item.Run.Declared && !item.GetsInTime(other) {
			return other
		}
	}
	return a.awaitedByLabel(item, text)
}

// lateBinding returns the first binding of a workload's ServiceAccount, if all of them come after the wait for it.
func (a *analyzer) lateBinding(item *timeline.Item) (late *timeline.Item) {
	account := item.Workload.Spec.Get("serviceAccountName").Text()
	for _, binding := range slices.Concat(a.OfKind("RoleBinding"), a.OfKind("ClusterRoleBinding")) {
		if account == "" || !slices.ContainsFunc(binding.Get("subjects").Items(), func(subject manifest.Field) bool { return subject.Get("name").Text() == account }) {
			continue
		}
		if binding.AppliedAt < item.AppliedAt || item.GetsInTime(binding) {
			return nil
		}
		late = cmp.Or(late, binding)
	}
	return late
}

// lateBackend returns a workload behind a Service, if all of them come after the wait for the item.
func (a *analyzer) lateBackend(item, service *timeline.Item) *timeline.Item {
	servers := a.selectedWorkloads(service)
	if len(servers) == 0 || service.AppliedAt > item.ReadyBy || slices.ContainsFunc(servers, item.GetsInTime) || servers[0].AppliedAt < item.AppliedAt {
		return nil
	}
	return servers[0]
}

// laterServices returns the Services that the item's own step creates only after the wait for the item.
func (a *analyzer) laterServices(item *timeline.Item) []*timeline.Item {
	var later []*timeline.Item
	for _, other := range slices.Backward(item.Run.OfKind("Service")) {
		if other.AppliedAt < item.ReadyBy {
			break
		}
		if other.Previous == nil {
			later = append(later, other)
		}
	}
	return later
}

// contactedServices returns those of the given Services to which a script connects. It modifies the slice.
func contactedServices(script manifest.Script, services []*timeline.Item) []*timeline.Item {
	mentionsOne := func(text string) bool {
		return slices.ContainsFunc(services, func(service *timeline.Item) bool { return manifest.HasWord(text, service.Name) })
	}
	var hosts [][]string
	for line := range strings.Lines(script.Command) {
		if mentionsOne(line) && connectCommand.MatchString(strings.ToLower(line)) {
			hosts = append(hosts, hostsIn(advertisedAddress.ReplaceAllString(line, ""))...)
		}
	}
	for _, variable := range script.Env {
		if mentionsOne(variable[1]) && addressName.MatchString(variable[0]) && !advertisedAddress.MatchString(variable[0]) {
			hosts = append(hosts, hostsIn(variable[1])...)
		}
	}
	return slices.DeleteFunc(services, func(service *timeline.Item) bool {
		return !slices.ContainsFunc(hosts, func(host []string) bool { return answersTo(service, host) })
	})
}

// awaitedMigration returns the Job that runs the migrations for which a container waits, unless something runs them in time.
func (a *analyzer) awaitedMigration(item *timeline.Item, text string) *timeline.Item {
	var late *timeline.Item
	if !slices.ContainsFunc(item.Run.OfKind("Job"), func(job *timeline.Item) bool { return job.AppliedAt > item.ReadyBy }) || !awaitsSchema.MatchString(text) {
		return nil
	}
	for _, job := range a.Workloads() {
		migrates := job.Is("Job") && job.Run.SameRelease(item.Run) && (makesSchema.MatchString(job.Name) ||
			slices.ContainsFunc(job.Workload.Scripts, func(s manifest.Script) bool { return makesSchema.MatchString(s.Command) }))
		if migrates && job.AppliedAt < item.ReadyBy {
			return nil
		} else if migrates && late == nil {
			late = job
		}
	}
	return late
}
