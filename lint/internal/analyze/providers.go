package analyze

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var hostInText = lazy.Regexp(`://[^/\s]+|[\w.-]+:\d{2,5}\b`)

// namesObject reports whether a text has a name other than as a host, since a Service often shares the name.
func namesObject(text, name string) bool {
	return manifest.HasWord(text, name) && manifest.HasWord(hostInText().ReplaceAllString(text, " "), name)
}

// mayCreate reports whether a workload's command or variables name an object that its pod spec does not depend on.
// Such a workload may be what creates the object.
func mayCreate(workload *timeline.Item, reference manifest.Reference) bool {
	return !workload.Workload.Refers(reference.Kind, reference.Name) && slices.ContainsFunc(workload.Workload.Scripts, func(s manifest.Script) bool {
		return namesObject(s.Command, reference.Name) ||
			slices.ContainsFunc(s.Env, func(variable [2]string) bool { return namesObject(variable[1], reference.Name) })
	})
}

// creatorOf returns the first Job or custom resource that seems to create a Secret or a ConfigMap, or nil.
func (a *analyzer) creatorOf(item *timeline.Item, reference manifest.Reference) *timeline.Item {
	if reference.Kind != "Secret" && reference.Kind != "ConfigMap" {
		return nil
	}
	for _, other := range a.Items() {
		if other.Workload != nil && other != item && other.Workload.RunsToCompletion && other.StartsPods() && mayCreate(other, reference) ||
			reference.Kind == "Secret" && other.Namespace == item.Namespace && secretCreatedBy(other) == reference.Name && !a.hasGivenUp(other, item.Run) {
			return other
		}
	}
	return nil
}

var printfEnd = lazy.Regexp(`printf "[^"]*%[sv]([^"%]+)"`)

// isChartMadeName reports whether a name is built from that of the release, the item or its namespace, and no value spells it out.
// The chart should then create that object itself.
func isChartMadeName(item *timeline.Item, name string) bool {
	release := item.Run.Release.Name
	built := release != "" && (name == release || strings.HasPrefix(name, release+"-") || strings.HasSuffix(name, "-"+release)) ||
		name == item.Name || strings.HasPrefix(name, item.Name+"-") || item.Namespace != "" && strings.HasPrefix(name, item.Namespace+"-")
	return built && item.Run.Unrendered != nil && !item.Run.Unrendered.HasText(func(key, text string) bool {
		// A value may build the name with tpl. Only its end can then be compared: the text after its last action, or
		// after the last verb of a printf.
		if _, end, templated := strings.Cut(text, "}}"); templated && !strings.Contains(text, "\n") {
			end = end[strings.LastIndex(end, "}")+1:]
			if format := printfEnd().FindStringSubmatch(text); end == "" && format != nil {
				end = format[1]
			}
			return end != "" && strings.HasSuffix(name, end)
		}
		return manifest.HasWord(text, name) && !strings.HasSuffix(key, "Override")
	})
}

// passiveKinds matches the kinds of custom resource that point at a chart's objects and make none.
var passiveKinds = lazy.Regexp(`Monitor|Route$|Autoscaler$|^Scaled|Rule$|Policy$|^VirtualService$|^Middleware$|Dashboard$|^Probe$|endConfig$`)

// isLeftToUser reports whether a value such as serviceAccount.create=false leaves the referenced kind of object to the user.
func isLeftToUser(run *timeline.Run, reference manifest.Reference) bool {
	kinds := []string{reference.Kind}
	if reference.Kind == "Secret" {
		kinds = append(kinds, "Certificate")
	}
	return run.Unrendered != nil && (run.Unrendered.LeavesToUser(reference.Name, kinds...) || run.Unrendered.ExpectsFromOther(reference.Name))
}

// mayMake reports whether a workload is a Job or a hook whose own Role lets it create an object.
func (a *analyzer) mayMake(workload, needing *timeline.Item, reference manifest.Reference) bool {
	if workload == needing || !workload.Workload.RunsToCompletion || !workload.StartsPods() || workload.Workload.Refers(reference.Kind, reference.Name) {
		return false
	}
	access := cluster.Access{Verbs: []string{"create"}, Resource: strings.ToLower(reference.Kind) + "s", Namespace: needing.Namespace, Name: reference.Name}
	return createsInTime(needing, workload) && slices.ContainsFunc(a.Grants(workload, access), func(grant cluster.Grant) bool { return grant.Role != nil })
}

// suppliedElsewhere reports whether something other than the rendered manifests is evidently meant to supply an
// object. If provider is set, the object exists and only a key is missing.
func (a *analyzer) suppliedElsewhere(item *timeline.Item, reference manifest.Reference, provider *timeline.Item) bool {
	if provider != nil {
		// A controller fills in a token's Secret, and one that is empty or annotated for it.
		filled := provider.Get("type").Text() == "kubernetes.io/service-account-token" || len(provider.Data()) == 0
		for key := range provider.Annotations {
			filled = filled || strings.Contains(key, "generat") || strings.Contains(key, "inject") || strings.Contains(key, "replicat")
		}
		if filled {
			return true
		}
	} else if item.Run.Partial || isLeftToUser(item.Run, reference) {
		return true
	}
	return slices.ContainsFunc(a.Items(), func(other *timeline.Item) bool {
		switch {
		case other.Workload != nil:
			return mayCreate(other, reference) || a.mayMake(other, item, reference)
		case other.Is("Service"):
			return slices.Contains(slices.Collect(maps.Values(other.Annotations)), reference.Name)
		case other.Is("ConfigMap"):
			return other != provider && reference.Kind == "Secret" && other.Words()[reference.Name] &&
				slices.ContainsFunc(slices.Collect(maps.Values(other.Get("data").Texts())), func(text string) bool { return namesObject(text, reference.Name) })
		}
		return mayAskFor(other, reference.Name)
	})
}

// mayAskFor reports whether an item is a custom resource whose operator may make an object of a name.
func mayAskFor(item *timeline.Item, name string) bool {
	if item.BuiltIn() || passiveKinds().MatchString(item.Kind) || secretCreatedBy(item) != "" || item.Run.Release.Tool.Defines(item.Group, item.Kind) {
		return false
	}
	// An operator names what it makes after the resource that asks for it.
	return strings.HasPrefix(name+"-", item.Name+"-") || strings.Contains(name, "."+item.Name+".") || item.Words()[name]
}

func (a *analyzer) operatorMayMake(name string) bool {
	return slices.ContainsFunc(a.CustomResources(), func(item *timeline.Item) bool { return mayAskFor(item, name) })
}

// namesake returns an object of the item's release that has a kind and a name, but in another namespace, or nil.
func (a *analyzer) namesake(item *timeline.Item, key timeline.ObjectKey) *timeline.Item {
	for _, other := range a.OfKind(key.Kind) {
		if other.Name == key.Name && other.Namespace != key.Namespace && other.Phase != timeline.PhaseExisting && other.Run.SameRelease(item.Run) {
			return other
		}
	}
	return nil
}
