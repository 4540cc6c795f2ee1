package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

var (
	// awaitsWorkload matches `kubectl wait job/NAME`, `kubectl rollout status deploy NAME` and their kin.
	awaitsWorkload = regexp.MustCompile(`(?i)\b(jobs?(?:-wr|-we)?|deploy(?:ments?)?|statefulsets?|sts|daemonsets?|ds)(?:\.\w+)?[/ ]+["']?([a-z0-9][-a-z0-9.]*)`)
	pollsObject    = regexp.MustCompile(`(?:until|while !)[^\n;]*\bget (secrets?|configmaps?|cm)[/ ]+["']?([a-z0-9][-a-z0-9.]*)`)
	awaitsLabelled = regexp.MustCompile(`\bjobs?\b[^\n;]*\s(?:-l|--selector)[ =]*["']?([^\s"';]+)`)
	// actsOn matches the commands that name a workload and do not wait for it.
	actsOn    = regexp.MustCompile(`kubectl\b[^\n;&|]*?\s(rollout restart|delete|scale|patch|create|label|annotate|set)\s[^\n;&|]*`)
	listsJobs = regexp.MustCompile(`(?i)(WAIT|DEPEND).*JOB`)
	// advertised matches an address that is handed on to others, and not called.
	advertised   = regexp.MustCompile(`(?i)(public|external|callback|redirect|advertise|frontend|site_|root_url|origin)[\w-]*(=\S+|$)`)
	connects     = regexp.MustCompile(`wait|\buntil\b|\bwhile\b|\bnc\b|\bcurl\b|\bwget\b|_isready|\bpsql\b|\bmysql|\bredis-cli\b|\bmongo|://`)
	addressName  = regexp.MustCompile(`(?i)(HOST|HOSTNAME|URL|URI|ADDR|ADDRESS|DSN|SERVERS?|ENDPOINT)$`)
	awaitsSchema = regexp.MustCompile(`(?i)(wait|check)[-_ a-z]{0,20}(migrat|schema)|migrate --check`)
	makesSchema  = regexp.MustCompile(`(?i)migrat|schema|db[-_ ](upgrade|init|setup)`)
)

var kindsByInitial = map[string]string{
	"jo": "Job", "de": "Deployment", "st": "StatefulSet", "da": "DaemonSet", "ds": "DaemonSet",
	"se": "Secret", "co": "ConfigMap", "cm": "ConfigMap",
}

// mayWait spares most scripts the patterns, which would cost as much as rendering does.
func mayWait(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "wait") || strings.Contains(lower, "rollout status") || manifest.HasWord(lower, "until") || manifest.HasWord(lower, "while")
}

// inferredNeeds reads from the containers that must end what they wait for.
func (p *Plan) inferredNeeds(item *Item) []facts.Need {
	if item.gate == 0 {
		return nil
	}
	var needs []facts.Need
	late := func(container facts.Container, provider *Item, inferred string) {
		if provider == nil || provider.identity() == item.identity() || slices.ContainsFunc(p.versions[provider.identity()], item.inTime) {
			return
		}
		need := facts.Need{Path: container.Path, Kind: provider.Kind, Name: provider.Name, State: needLate, Inferred: inferred, Provider: []facts.Ref{provider.Ref()}}
		if provider.at < item.at {
			need.State = needDeleted
		}
		needs = append(needs, need)
	}
	for i, container := range item.Workload.Containers {
		if !container.Init && !item.Workload.Ends {
			// A container that runs on holds the pod back only through a probe.
			if command := item.Workload.Scripts[i].Command; len(container.Probes) > 0 && strings.Contains(command, "kubectl wait") {
				late(container, p.awaitedWorkload(item, command), "container "+container.Name+" waits for it")
			}
			continue
		}
		script := p.expand(item, i)
		about := container.Name + " " + container.Image + " " + script.Command
		for _, variable := range script.Env {
			if listsJobs.MatchString(variable[0]) {
				about += "\nwait job/" + strings.ReplaceAll(variable[1], ",", " job/")
			}
		}
		late(container, p.awaitedWorkload(item, about), "container "+container.Name+" waits for it")
		for _, service := range addressed(script, p.laterServices(item)) {
			late(container, service, "container "+container.Name+" connects to it")
		}
		if strings.Contains(about, "kubectl") {
			late(container, p.lateBinding(item), "container "+container.Name+" runs kubectl")
		}
		for _, service := range p.polledServices(item, script) {
			late(container, p.lateServer(item, service), "container "+container.Name+" waits for its Service")
		}
		if container.Init {
			late(container, p.awaitedMigration(item, about), "container "+container.Name+" waits for the migrations that it runs")
		}
	}
	return needs
}

// awaitedByLabel returns a Job that a selector in the text picks, unless one that it picks comes in time.
func (p *Plan) awaitedByLabel(item *Item, about string) (late *Item) {
	match := awaitsLabelled.FindStringSubmatch(about)
	if match == nil {
		return nil
	}
	selector, err := labels.Parse(match[1])
	if err != nil {
		return nil
	}
	for _, job := range item.step.ofKind("Job") {
		if job != item && job.Namespace == item.Namespace && selector.Matches(labels.Set(job.Labels)) {
			if item.inTime(job) {
				return nil
			}
			late = cmp.Or(late, job)
		}
	}
	return late
}

// awaitedByName returns the versions of each object for which a text waits by name.
func (p *Plan) awaitedByName(item *Item, about string) [][]*Item {
	if !mayWait(about) {
		return nil
	}
	about = actsOn.ReplaceAllString(about, "")
	var named [][]*Item
	for _, match := range append(awaitsWorkload.FindAllStringSubmatch(about, -1), pollsObject.FindAllStringSubmatch(about, -1)...) {
		if versions := p.versions[identity{"", kindsByInitial[strings.ToLower(match[1][:2])], item.Namespace, match[2]}]; len(versions) > 0 {
			named = append(named, versions)
		}
	}
	return named
}

func (p *Plan) awaitedWorkload(item *Item, about string) *Item {
	if !mayWait(about) {
		return nil
	}
	for _, other := range slices.Concat(p.awaitedByName(item, about)...) {
		if other != item && other.step.Declared == item.step.Declared && !item.inTime(other) {
			return other
		}
	}
	return p.awaitedByLabel(item, about)
}

// lateBinding returns the first binding of a workload's ServiceAccount, if all of them come after the wait for it.
func (p *Plan) lateBinding(item *Item) (late *Item) {
	account := item.Workload.Spec.Get("serviceAccountName").Text()
	for _, binding := range slices.Concat(p.byKind["RoleBinding"], p.byKind["ClusterRoleBinding"]) {
		if account == "" || !slices.ContainsFunc(binding.Get("subjects").Items(), func(subject manifest.Field) bool { return subject.Get("name").Text() == account }) {
			continue
		}
		if binding.at < item.at || item.inTime(binding) {
			return nil
		}
		late = cmp.Or(late, binding)
	}
	return late
}

// lateServer returns a workload behind a Service, if all of them come after the wait for the item.
func (p *Plan) lateServer(item, service *Item) *Item {
	servers := p.selected(service)
	if len(servers) == 0 || service.at > item.gate || slices.ContainsFunc(servers, item.inTime) || servers[0].at < item.at {
		return nil
	}
	return servers[0]
}

// laterServices are those that the item's own step creates only after the wait for it.
func (p *Plan) laterServices(item *Item) []*Item {
	var later []*Item
	for _, other := range slices.Backward(item.step.ofKind("Service")) {
		if other.at < item.gate {
			break
		}
		if other.previous == nil {
			later = append(later, other)
		}
	}
	return later
}

// addressed returns those of some Services to which a script connects.
func addressed(script manifest.Script, services []*Item) []*Item {
	mentionsOne := func(text string) bool {
		return slices.ContainsFunc(services, func(service *Item) bool { return manifest.HasWord(text, service.Name) })
	}
	var hosts [][]string
	for line := range strings.Lines(script.Command) {
		if mentionsOne(line) && connects.MatchString(strings.ToLower(line)) {
			hosts = append(hosts, hostsIn(advertised.ReplaceAllString(line, ""))...)
		}
	}
	for _, variable := range script.Env {
		if mentionsOne(variable[1]) && addressName.MatchString(variable[0]) && !advertised.MatchString(variable[0]) {
			hosts = append(hosts, hostsIn(variable[1])...)
		}
	}
	return slices.DeleteFunc(services, func(service *Item) bool {
		return !slices.ContainsFunc(hosts, func(host []string) bool { return answersTo(service, host) })
	})
}

// awaitedMigration returns the Job that runs the migrations for which a container waits, unless something runs them in time.
func (p *Plan) awaitedMigration(item *Item, about string) *Item {
	var late *Item
	if !slices.ContainsFunc(item.step.ofKind("Job"), func(job *Item) bool { return job.at > item.gate }) || !awaitsSchema.MatchString(about) {
		return nil
	}
	for _, job := range p.workloads {
		migrates := job.Is("Job") && job.step.sameRelease(item.step) && (makesSchema.MatchString(job.Name) ||
			slices.ContainsFunc(job.Workload.Scripts, func(s manifest.Script) bool { return makesSchema.MatchString(s.Command) }))
		if migrates && job.at < item.gate {
			return nil
		} else if migrates && late == nil {
			late = job
		}
	}
	return late
}
