package analyze

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	variableInText   = regexp.MustCompile(`\$[({]?(\w+)[)}]?`)
	copyCommand      = regexp.MustCompile(`\bcp\b`)
	databaseVariable = regexp.MustCompile(`(?i)(^|_)(DB|PG)|DATABASE|DATASOURCE|SQL|POSTGRES|MARIA|MONGO`)
)

func isConfigReference(r manifest.Reference) bool { return r.Kind == "ConfigMap" || r.Kind == "Secret" }

// contentOf returns the entries of a ConfigMap or a Secret that is there in time for a workload.
func (a *analyzer) contentOf(item *timeline.Item, kind, name string) map[string]string {
	versions := a.Versions(timeline.BuiltInKey(kind, item.Namespace, name))
	at := slices.IndexFunc(versions, item.GetsInTime)
	if at < 0 {
		return nil
	}
	content := map[string]string{}
	for key, entry := range versions[at].Data() {
		content[key] = entry.Text
	}
	return content
}

// commandWithScripts returns a container's command followed by the .sh files of the pod's ConfigMaps that it runs,
// and all entries of those ConfigMaps.
func (a *analyzer) commandWithScripts(item *timeline.Item, container int) (text string, entries map[string]string) {
	command := item.Workload.Scripts[container].Command
	text, entries = command, map[string]string{}
	for _, reference := range item.Workload.References {
		if reference.Kind == "ConfigMap" && reference.Key == "" {
			maps.Copy(entries, a.contentOf(item, reference.Kind, reference.Name))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if strings.HasSuffix(key, ".sh") && manifest.HasWord(command, key) && !copyCommand.MatchString(command) {
			text += "\n" + entries[key]
		}
	}
	return text, entries
}

// expandScript returns commandWithScripts with the known variables filled in. The result may hold a Secret's data:
// search it, but never put it into a fact.
func (a *analyzer) expandScript(item *timeline.Item, container int) manifest.Script {
	script := item.Workload.Scripts[container]
	text, known := a.commandWithScripts(item, container)
	if item.Workload.RunsToCompletion && slices.ContainsFunc(item.Workload.References, isConfigReference) && makesSchema.MatchString(item.Name+" "+script.Command) {
		script.Env = slices.Concat(a.databaseEnv(item, item.Get(item.Workload.Containers[container].Path...)), script.Env)
	}
	for _, variable := range script.Env {
		known[variable[0]] = variable[1]
	}
	script.Command = variableInText.ReplaceAllStringFunc(text, func(use string) string {
		return cmp.Or(known[strings.Trim(use, "$(){}")], use)
	})
	return script
}

// databaseEnv returns the variables about a database that a container takes from ConfigMaps and Secrets. The other
// variables are likely shared with the application, and say nothing of what a migration needs.
func (a *analyzer) databaseEnv(item *timeline.Item, container manifest.Field) [][2]string {
	taken := map[string]string{}
	for _, from := range container.Get("envFrom").Items() {
		maps.Copy(taken, a.contentOf(item, "ConfigMap", from.Get("configMapRef", "name").Text()))
		maps.Copy(taken, a.contentOf(item, "Secret", from.Get("secretRef", "name").Text()))
	}
	for _, variable := range container.Get("env").Items() {
		name := variable.Get("name").Text()
		delete(taken, name)
		for kind, field := range map[string]string{"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"} {
			if source := variable.Get("valueFrom", field); source.Set() {
				taken[name] = a.contentOf(item, kind, source.Get("name").Text())[source.Get("key").Text()]
			}
		}
	}
	var env [][2]string
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if databaseVariable.MatchString(name) {
			env = append(env, [2]string{name, taken[name]})
		}
	}
	return env
}
