package cluster

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Process is a container with the variables and files that it gets, and what it may do if nothing is decided.
// It is shared, and may hold a Secret's data.
type Process struct {
	script.Container
	script.Outcome
}

// Scripts follows each container's script once for all cases that render it alike. It is safe for concurrent use.
type Scripts struct {
	// processes holds each by its processKey, and outcomes each script's by its digest.
	processes, outcomes sync.Map
	// slips holds those of each script, by its text.
	slips sync.Map
	// accesses holds, by its accessKey, whether a role allows a request.
	accesses sync.Map
}

// SlipsIn returns the mistakes in the text of a script.
func (s *State) SlipsIn(text string) []script.Slip {
	known, ok := s.scripts.slips.Load(text)
	if !ok {
		known, _ = s.scripts.slips.LoadOrStore(text, script.Slips(text))
	}
	return known.([]script.Slip)
}

var digestSeed = maphash.MakeSeed()

type processKey struct {
	workload  *manifest.Object
	namespace string
	container int
	// sources holds the addresses of the ConfigMaps and Secrets that it gets.
	sources string
}

// Process returns one of a workload's containers, by its index.
func (s *State) Process(item *timeline.Item, container int) *Process {
	var sources []byte
	for _, reference := range item.Workload.References {
		if reference.Kind == "ConfigMap" || reference.Kind == "Secret" {
			sources = fmt.Appendf(sources, "%p", s.source(item, reference.Kind, reference.Name))
		}
	}
	key := processKey{item.Object, item.Namespace, container, string(sources)}
	known, ok := s.scripts.processes.Load(key)
	if !ok {
		described := item.Workload.Containers[container]
		spec := item.Get(described.Path...)
		process := &Process{Container: script.Container{
			Image: described.Image, Command: spec.Get("command").List(), Args: spec.Get("args").List(), Env: s.env(item, spec), Files: s.files(item, spec),
		}}
		outcome, _ := s.scripts.outcomes.LoadOrStore(process.Digest(digestSeed), sync.OnceValue(func() script.Outcome { return process.Run(nil) }))
		process.Outcome = outcome.(func() script.Outcome)()
		known, _ = s.scripts.processes.LoadOrStore(key, process)
	}
	return known.(*Process)
}

// source returns a ConfigMap or a Secret that a workload needs, or an empty object. An optional one counts as unknown.
func (s *State) source(item *timeline.Item, kind, name string) *manifest.Object {
	if found := s.InTimeFor(item, timeline.BuiltInKey(kind, item.Namespace, name)); found != nil && item.Workload.Refers(kind, name) {
		return found.Object
	}
	return noSource
}

var noSource = &manifest.Object{}

// podName is that of the workload's first pod, as far as it is known.
func podName(item *timeline.Item) string {
	switch item.Kind {
	case "Pod":
		return item.Name
	case "StatefulSet":
		return fmt.Sprint(item.Name, "-", item.Get("spec", "ordinals", "start").Int(0))
	}
	return item.Name + "-" + script.Unknown
}

func (s *State) env(item *timeline.Item, container manifest.Field) map[string]string {
	env := map[string]string{}
	if spec := item.Workload.Spec; !spec.Get("hostNetwork").True() {
		env["HOSTNAME"] = cmp.Or(spec.Get("hostname").Text(), podName(item))
	}
	for _, from := range container.Get("envFrom").Items() {
		for kind, field := range map[string]string{"ConfigMap": "configMapRef", "Secret": "secretRef"} {
			for key, entry := range s.source(item, kind, from.Get(field, "name").Text()).Data() {
				env[from.Get("prefix").Text()+key] = entry.Text
			}
		}
	}
	fields := map[string]string{"metadata.name": podName(item), "metadata.namespace": item.Namespace}
	for _, variable := range container.Get("env").Items() {
		value, from := script.Expand(variable.Get("value").Text(), env), variable.Get("valueFrom")
		if from.Set() {
			value = cmp.Or(fields[from.Get("fieldRef", "fieldPath").Text()], script.Unknown)
		}
		for kind, field := range map[string]string{"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"} {
			if entry, has := s.source(item, kind, from.Get(field, "name").Text()).Data()[from.Get(field, "key").Text()]; has {
				value = entry.Text
			}
		}
		env[variable.Get("name").Text()] = value
	}
	return env
}

func (s *State) files(item *timeline.Item, container manifest.Field) map[string]string {
	files := map[string]string{"/var/run/secrets/kubernetes.io/serviceaccount/namespace": item.Namespace}
	for _, mount := range container.Get("volumeMounts").Items() {
		for name, text := range s.volumeFiles(item, item.Workload.Volume(mount.Get("name").Text())) {
			if below, isBelow := strings.CutPrefix(name, path.Join("/", mount.Get("subPath").Text())); isBelow {
				files[path.Join("/", mount.Get("mountPath").Text(), below)] = text
			}
		}
	}
	return files
}

// volumeFiles returns the files that a volume has from ConfigMaps and Secrets. Their paths begin with a slash.
func (s *State) volumeFiles(item *timeline.Item, volume manifest.Field) map[string]string {
	files := map[string]string{}
	for _, from := range append(volume.Get("projected", "sources").Items(), volume) {
		for kind, field := range map[string]manifest.Field{"ConfigMap": from.Get("configMap"), "Secret": from.Get("secret")} {
			data := s.source(item, kind, cmp.Or(field.Get("name").Text(), field.Get("secretName").Text())).Data()
			for _, chosen := range field.Get("items").Items() {
				if entry, has := data[chosen.Get("key").Text()]; has {
					files[path.Join("/", chosen.Get("path").Text())] = entry.Text
				}
			}
			if len(field.Get("items").Items()) == 0 {
				for _, key := range slices.Sorted(maps.Keys(data)) {
					files["/"+key] = data[key].Text
				}
			}
		}
	}
	return files
}
