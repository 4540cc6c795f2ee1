package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addScriptSlips adds the mistakes in the scripts of a workload's commands, or in those of a ConfigMap.
func (a *analyzer) addScriptSlips(item *timeline.Item) {
	if item.Workload == nil {
		for _, key := range item.Get("data").Keys() {
			// The tests of Bats only look like a script.
			if field := item.Get("data", key); script.IsShellFile(field.Text()) && !strings.Contains(field.Text(), "\n@test ") {
				a.addSlipsOf(item, field.Path, field.Text(), item.Run.Items)
			}
		}
		return
	}
	for i, container := range item.Workload.Containers {
		if spec := item.Get(container.Path...); strings.Contains(item.Workload.Scripts[i].Command, "sh -") {
			command, args := spec.Get("command"), spec.Get("args")
			field := command
			if args.Set() {
				field = args
			}
			text, losesRest := script.InlineScript(slices.Concat(command.List(), args.List()))
			if losesRest {
				a.found.ScriptSlips = append(a.found.ScriptSlips, facts.ScriptSlip{Object: item.Ref(), Path: command.Path, Kind: "arguments", Line: 1})
			}
			// The kubelet makes one dollar of two.
			a.addSlipsOf(item, field.Path, strings.ReplaceAll(text, "$$", "$"), []*timeline.Item{item})
		}
	}
}

// addSlipsOf leaves out the variables that one of some objects may set.
func (a *analyzer) addSlipsOf(item *timeline.Item, path model.Path, text string, runners []*timeline.Item) {
	for _, slip := range a.SlipsIn(text) {
		if slip.Kind != "unset" || !slices.ContainsFunc(runners, func(runner *timeline.Item) bool { return a.maySet(runner, slip.Variable) }) {
			a.found.ScriptSlips = append(a.found.ScriptSlips, facts.ScriptSlip{Object: item.Ref(), Path: path, Kind: slip.Kind, Variable: slip.Variable, Line: slip.Line})
		}
	}
}

func (a *analyzer) maySet(item *timeline.Item, variable string) bool {
	if item.Workload == nil {
		// Another script may set it, and then read this one in.
		return item.Is("ConfigMap") && slices.ContainsFunc(item.Get("data").Keys(), func(key string) bool { return strings.Contains(item.Get("data", key).Text(), variable+"=") })
	}
	for i := range item.Workload.Containers {
		if _, isSet := a.Process(item, i).Env[variable]; isSet {
			return true
		}
	}
	// The keys of an object that the chart does not make are not known.
	return slices.ContainsFunc(item.Workload.References, func(r manifest.Reference) bool {
		return slices.Contains(r.Path, "envFrom") && len(a.Versions(timeline.BuiltInKey(r.Kind, item.Namespace, r.Name))) == 0
	})
}
