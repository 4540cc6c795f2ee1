package plan

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

var (
	variableInText = regexp.MustCompile(`\$[({]?(\w+)[)}]?`)
	copies         = regexp.MustCompile(`\bcp\b`)
	aboutDatabase  = regexp.MustCompile(`(?i)(^|_)(DB|PG)|DATABASE|DATASOURCE|SQL|POSTGRES|MARIA|MONGO`)
)

// contentOf returns the plain entries of a ConfigMap or a Secret that is there in time for a workload.
func (p *Plan) contentOf(item *Item, kind, name string) map[string]string {
	content := map[string]string{}
	versions := p.versions[identity{"", kind, item.Namespace, name}]
	at := slices.IndexFunc(versions, item.inTime)
	if at < 0 {
		return content
	}
	for key, text := range versions[at].Get("data").Texts() {
		if kind == "Secret" {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		content[key] = text
	}
	maps.Copy(content, versions[at].Get("stringData").Texts())
	return content
}

// expand returns a container's script with the files of the pod's ConfigMaps that it names, and with the
// variables that are known filled in. It may hold a Secret's data, and so is only ever searched.
func (p *Plan) expand(item *Item, container int) manifest.Script {
	script, known := item.Workload.Scripts[container], map[string]string{}
	for _, reference := range item.Workload.References {
		if reference.Kind == "ConfigMap" && reference.Key == "" {
			maps.Copy(known, p.contentOf(item, reference.Kind, reference.Name))
		}
	}
	command := script.Command
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if strings.HasSuffix(key, ".sh") && manifest.HasWord(command, key) && !copies.MatchString(command) {
			script.Command += "\n" + known[key]
		}
	}
	if item.Workload.Ends && makesSchema.MatchString(item.Name+" "+command) {
		script.Env = slices.Concat(p.databaseSettings(item, item.Get(item.Workload.Containers[container].Path...)), script.Env)
	}
	for _, variable := range script.Env {
		known[variable[0]] = variable[1]
	}
	script.Command = variableInText.ReplaceAllStringFunc(script.Command, func(use string) string {
		return cmp.Or(known[strings.Trim(use, "$(){}")], use)
	})
	return script
}

// databaseSettings returns the variables about a database that a container takes from other objects.
// The others are likely shared with the application, and say nothing of what a migration needs.
func (p *Plan) databaseSettings(item *Item, container manifest.Field) [][2]string {
	taken := map[string]string{}
	for _, from := range container.Get("envFrom").Items() {
		maps.Copy(taken, p.contentOf(item, "ConfigMap", from.Get("configMapRef", "name").Text()))
		maps.Copy(taken, p.contentOf(item, "Secret", from.Get("secretRef", "name").Text()))
	}
	for _, variable := range container.Get("env").Items() {
		name := variable.Get("name").Text()
		delete(taken, name)
		for kind, field := range map[string]string{"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"} {
			if source := variable.Get("valueFrom", field); source.Set() {
				taken[name] = p.contentOf(item, kind, source.Get("name").Text())[source.Get("key").Text()]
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
