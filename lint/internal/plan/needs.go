package plan

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// The values of facts.Need.State.
const (
	needLate    = "late"
	needDeleted = "deleted"
	needNoKey   = "no-key"
	needAbsent  = "absent"
)

// establishNeeds asks, of all that a workload's pods need, whether it comes before the wait for them ends.
func (p *Plan) establishNeeds(item *Item) {
	if !p.starts(item) {
		return
	}
	reported := map[[2]string]bool{}
	report := func(need facts.Need) {
		if object := [2]string{need.Kind, need.Name}; need.State != "" && !reported[object] {
			reported[object] = true
			need.Object, need.Step, need.Gate = item.Ref(), item.step.facts, item.gateFacts()
			p.Facts.Needs = append(p.Facts.Needs, need)
		}
	}
	for _, reference := range item.Workload.References {
		if !suppliedByCluster(reference) {
			report(p.needOf(item, reference))
		}
	}
	for _, need := range p.inferredNeeds(item) {
		report(need)
	}
}

func suppliedByCluster(r manifest.Reference) bool {
	return r.Kind == "ServiceAccount" && r.Name == "default" || r.Kind == "ConfigMap" && r.Name == "kube-root-ca.crt"
}

// deadline is the moment before which a workload's needs must be met.
func (i *Item) deadline() moment { return cmp.Or(i.gate, math.MaxInt) }

// inTime reports whether a provider exists at some moment between the start of the item's pods and its deadline.
func (i *Item) inTime(provider *Item) bool {
	if provider.step.unordered(i.step) {
		return true
	}
	replaced := provider.next != nil && provider.next.at < i.at
	return provider.at < i.deadline() && !replaced && (provider.gone == 0 || provider.gone > i.at)
}

// needOf returns a need without a State if the reference is met.
func (p *Plan) needOf(item *Item, reference manifest.Reference) facts.Need {
	need := facts.Need{Path: reference.Path, Kind: reference.Kind, Name: reference.Name, State: needAbsent}
	var provider *Item
	for _, version := range p.versions[identity{"", reference.Kind, item.Namespace, reference.Name}] {
		hasKey := reference.Key == "" || holdsKey(version, reference.Key)
		switch {
		case item.inTime(version) && hasKey:
			return facts.Need{}
		case item.inTime(version):
			need.State, need.Key, provider = needNoKey, reference.Key, version
		case version.at > item.at && hasKey && need.State != needLate && (need.State != needDeleted || version.step == item.step) && version.step.Declared == item.step.Declared:
			need.State, provider = needLate, version
		case version.at < item.at && version.phase != phaseRegular && version.gone != 0 && need.State == needAbsent:
			need.State, provider = needDeleted, version
		}
	}
	if need.State == needAbsent || need.State == needNoKey {
		if maker := p.makerOf(item, reference); maker != nil && item.inTimeToMake(maker) {
			return facts.Need{}
		} else if maker != nil {
			need.State, need.Inferred, provider = needLate, "its script names it", maker
		} else {
			need.OwnName, need.Delegated = ownName(item, reference.Name), p.delegated(item, reference, provider)
		}
	}
	if provider != nil {
		need.Provider = []facts.Ref{provider.Ref()}
	}
	return need
}

func (i *Item) inTimeToMake(maker *Item) bool {
	return maker.at < i.deadline() || maker.step.unordered(i.step)
}

func holdsKey(provider *Item, key string) bool {
	for _, section := range []string{"data", "stringData", "binaryData"} {
		if entries, _ := provider.Body[section].(map[string]any); entries != nil {
			if _, has := entries[key]; has {
				return true
			}
		}
	}
	return false
}

func refersTo(workload *Item, reference manifest.Reference) bool {
	return slices.ContainsFunc(workload.Workload.References, func(r manifest.Reference) bool {
		return r.Kind == reference.Kind && r.Name == reference.Name
	})
}

// makerOf returns the first Job that is told an object's name without needing the object, and so may make it.
func (p *Plan) makerOf(item *Item, reference manifest.Reference) *Item {
	if reference.Kind != "Secret" && reference.Kind != "ConfigMap" {
		return nil
	}
	for _, job := range p.workloads {
		if job != item && job.Workload.Ends && p.starts(job) && !refersTo(job, reference) &&
			slices.ContainsFunc(job.Workload.Scripts, func(s manifest.Script) bool { return s.Mentions(reference.Name) }) {
			return job
		}
	}
	return nil
}

// ownName reports whether the chart made a name up, rather than took it from the user.
func ownName(item *Item, name string) bool {
	release := item.step.Release.Name
	built := release != "" && (name == release || strings.HasPrefix(name, release+"-") || strings.HasSuffix(name, "-"+release)) ||
		name == item.Name || strings.HasPrefix(name, item.Name+"-")
	return built && item.step.Values != nil && !anyValue(item.step.Values, nil, func(path []string, value any) bool {
		text, isText := value.(string)
		// A value may build the name with tpl, and is then known by its fixed end.
		if _, end, templated := strings.Cut(text, "}}"); templated && !strings.Contains(text, "\n") {
			end = end[strings.LastIndex(end, "}")+1:]
			return end != "" && strings.HasSuffix(name, end)
		}
		return isText && manifest.HasWord(text, name) && !strings.HasSuffix(path[len(path)-1], "Override")
	})
}

var (
	kindWords = map[string]*regexp.Regexp{
		"ServiceAccount":        regexp.MustCompile(`(?i)serviceaccount|rbac`),
		"Secret":                regexp.MustCompile(`(?i)secret|cert|tls|credential`),
		"ConfigMap":             regexp.MustCompile(`(?i)config`),
		"PersistentVolumeClaim": regexp.MustCompile(`(?i)claim|pvc|persistence`),
	}
	creates = regexp.MustCompile(`(?i)create|generate|manage|^enabled?$`)
)

// delegated reports whether something outside the rendered objects is evidently meant to supply an object.
func (p *Plan) delegated(item *Item, reference manifest.Reference, provider *Item) bool {
	if provider != nil {
		// A controller fills in a token's Secret, and one that is empty or annotated for it.
		filled := provider.Get("type").Text() == "kubernetes.io/service-account-token" ||
			len(provider.Get("data").Keys())+len(provider.Get("stringData").Keys())+len(provider.Get("binaryData").Keys()) == 0
		for key := range provider.Annotations {
			filled = filled || strings.Contains(key, "generat") || strings.Contains(key, "inject") || strings.Contains(key, "replicat")
		}
		if filled {
			return true
		}
	} else if item.step.Partial || anyValue(item.step.Values, nil, func(path []string, value any) bool {
		return value == false && creates.MatchString(path[len(path)-1]) &&
			(len(path) > 1 && kindWords[reference.Kind].MatchString(path[len(path)-2]) || kindWords[reference.Kind].MatchString(path[len(path)-1]))
	}) {
		return true
	}
	return slices.ContainsFunc(p.items, func(other *Item) bool {
		switch {
		case other.Workload != nil:
			return !refersTo(other, reference) && slices.ContainsFunc(other.Workload.Scripts, func(s manifest.Script) bool { return s.Mentions(reference.Name) })
		case other.Is("Service"):
			return slices.Contains(slices.Collect(maps.Values(other.Annotations)), reference.Name)
		case other.Is("ConfigMap"):
			return other != provider && reference.Kind == "Secret" && other.Words()[reference.Name]
		}
		return !other.BuiltIn() && (other.Name == reference.Name && strings.Contains(other.Kind, reference.Kind) || other.Words()[reference.Name] && !strings.HasSuffix(other.Kind, "Monitor"))
	})
}

// anyValue reports whether some scalar of the values passes a test. The test must not keep the path.
func anyValue(tree any, path []string, test func(path []string, value any) bool) bool {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			if anyValue(value, append(path, key), test) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(tree, func(value any) bool { return anyValue(value, path, test) })
	}
	return len(path) > 0 && test(path, tree)
}
