package analyze

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	variableInText = regexp.MustCompile(`\$[({]?(\w+)[)}]?`)
	copies         = regexp.MustCompile(`\bcp\b`)
	aboutDatabase  = regexp.MustCompile(`(?i)(^|_)(DB|PG)|DATABASE|DATASOURCE|SQL|POSTGRES|MARIA|MONGO`)
)

func holdsSettings(r manifest.Reference) bool { return r.Kind == "ConfigMap" || r.Kind == "Secret" }

// entriesOf returns the entries of a ConfigMap or a Secret as plain text.
func entriesOf(item *timeline.Item) map[string]string {
	entries := map[string]string{}
	for key, text := range item.Get("data").Texts() {
		if item.Kind == "Secret" {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		entries[key] = text
	}
	maps.Copy(entries, item.Get("stringData").Texts())
	return entries
}

// contentOf returns the entries of a ConfigMap or a Secret that is there in time for a workload.
func (a *analyzer) contentOf(item *timeline.Item, kind, name string) map[string]string {
	versions := a.Versions(timeline.BuiltInKey(kind, item.Namespace, name))
	if at := slices.IndexFunc(versions, item.GetsInTime); at >= 0 {
		return entriesOf(versions[at])
	}
	return nil
}

// withFiles returns a container's command with the files of the pod's ConfigMaps that it names, and all their entries.
func (a *analyzer) withFiles(item *timeline.Item, container int) (text string, entries map[string]string) {
	command := item.Workload.Scripts[container].Command
	text, entries = command, map[string]string{}
	for _, reference := range item.Workload.References {
		if reference.Kind == "ConfigMap" && reference.Key == "" {
			maps.Copy(entries, a.contentOf(item, reference.Kind, reference.Name))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if strings.HasSuffix(key, ".sh") && manifest.HasWord(command, key) && !copies.MatchString(command) {
			text += "\n" + entries[key]
		}
	}
	return text, entries
}

// expand returns a container's script with its files, and with the variables that are known filled in.
// It may hold a Secret's data, and so is only ever searched.
func (a *analyzer) expand(item *timeline.Item, container int) manifest.Script {
	script := item.Workload.Scripts[container]
	text, known := a.withFiles(item, container)
	if item.Workload.Ends && slices.ContainsFunc(item.Workload.References, holdsSettings) && makesSchema.MatchString(item.Name+" "+script.Command) {
		script.Env = slices.Concat(a.databaseSettings(item, item.Get(item.Workload.Containers[container].Path...)), script.Env)
	}
	for _, variable := range script.Env {
		known[variable[0]] = variable[1]
	}
	script.Command = variableInText.ReplaceAllStringFunc(text, func(use string) string {
		return cmp.Or(known[strings.Trim(use, "$(){}")], use)
	})
	return script
}

// databaseSettings returns the variables about a database that a container takes from other objects.
// The others are likely shared with the application, and say nothing of what a migration needs.
func (a *analyzer) databaseSettings(item *timeline.Item, container manifest.Field) [][2]string {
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
	var settings [][2]string
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if aboutDatabase.MatchString(name) {
			settings = append(settings, [2]string{name, taken[name]})
		}
	}
	return settings
}
