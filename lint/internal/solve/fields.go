package solve

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

//go:embed kubernetes.yaml
var kubernetesYAML []byte

// fieldSamples holds a valid value for each field, by its name in lower case.
var fieldSamples = sync.OnceValue(func() map[string]any {
	var written map[string]any
	if err := yaml.Unmarshal(kubernetesYAML, &written); err != nil {
		panic(err)
	}
	samples := map[string]any{}
	for name, sample := range written {
		samples[strings.ToLower(name)] = values.AsSet(sample)
	}
	return samples
})

// otherNames holds what charts call some fields.
var otherNames = map[string]string{
	"envvars": "env", "envs": "env", "sidecars": "containers", "mounts": "volumemounts", "pullsecrets": "imagepullsecrets", "pullsecret": "imagepullsecrets",
	"manifests": "objects", "extradeploy": "objects", "extraresources": "objects", "hosts": "hostnames",
}

// FieldNamedBy returns the field of Kubernetes with which a key's name ends, as extraVolumes does with volumes, or "".
func FieldNamedBy(name string) string {
	name = strings.TrimSuffix(name, "Override")
	for i, letter := range name {
		if startsWord := i == 0 || letter >= 'A' && letter <= 'Z' || name[i-1] == '_' || name[i-1] == '-'; !startsWord {
			continue
		}
		end := strings.ToLower(name[i:])
		if other := otherNames[end]; other != "" {
			return other
		} else if fieldSamples()[end] != nil {
			return end
		}
	}
	return ""
}

// DumpedShape returns the shape of a key that is printed as YAML: that of its example, of the field that it is named
// after, or of its default. Charts often write {} for an empty list.
func DumpedShape(m *manual.Manual, key *outline.Key) manual.Shape {
	entry := m.Of(key)
	named := manual.ShapeOf(fieldSamples()[FieldNamedBy(key.Name)])
	switch {
	case entry.Example != nil:
		return manual.ShapeOf(entry.Example)
	case entry.Shape != manual.AnyShape && entry.Shape != manual.Map:
		return entry.Shape
	case named != manual.AnyShape && !isScalar(named):
		return named
	case entry.Shape == manual.Map && strings.HasSuffix(key.Name, "s"):
		return manual.List
	}
	return entry.Shape
}

// LandsIn reports whether a key is printed into a field, given in lower case.
func LandsIn(key *outline.Key, field string) bool {
	return slices.ContainsFunc(key.Fields, func(landing outline.Field) bool { return strings.EqualFold(landing.Name, field) })
}

// fieldsOf lists the fields whose samples may suit a key: the one that it is named after, and the one that it lands
// in. Where the two differ, a list is taken at its name, since it may well have been put in the wrong place.
func fieldsOf(key *outline.Key) []string {
	named := FieldNamedBy(key.Name)
	if holdsTexts(key.Parent) {
		return []string{FieldNamedBy(key.Parent.Name)}
	}
	if len(key.Fields) == 0 || LandsIn(key, named) || slices.ContainsFunc(key.Fields, func(other outline.Field) bool { return other.Name != key.Fields[0].Name }) {
		return []string{named}
	}
	landing := FieldNamedBy(key.Fields[0].Name)
	if _, isMap := fieldSamples()[named].(map[string]any); isMap {
		return []string{landing, named}
	}
	return []string{named, landing}
}

// fieldSample returns a field's sample for a key, or nil.
func fieldSample(field string, key *outline.Key, path model.Path) any {
	sample := fieldSamples()[field]
	// A block of the values is often named after the kind that it configures. Labels that go to many kinds are for none.
	landings := []outline.Field{{Kind: key.Parent.Name}}
	if field != "labels" {
		landings = append(landings, key.Fields...)
	}
	for _, landing := range landings {
		if ofKind := fieldSamples()[strings.ToLower(landing.Kind)+"."+field]; ofKind != nil {
			sample = ofKind
		}
	}
	// Volumes and their mounts stand side by side in the values, and must get the same names.
	if strings.HasPrefix(field, "volume") {
		path = path[:len(path)-1]
	}
	return tagged(sample, numberFor(path))
}

func numberFor(path model.Path) int64 {
	hash := fnv.New32a()
	// Writing to a hash cannot fail.
	_, _ = hash.Write([]byte(path.Key()))
	return int64(hash.Sum32() % 900)
}

// tagOf turns a number into letters, which any name may hold.
func tagOf(number int64) string {
	return fmt.Sprintf("%c%c%c", "bdk"[number/300], 'a'+number/15%20, 'k'+number%15)
}

func tagged(sample any, number int64) any {
	switch sample := sample.(type) {
	case map[string]any:
		entries := map[string]any{}
		for name, entry := range sample {
			entries[strings.ReplaceAll(name, "TAG", tagOf(number))] = tagged(entry, number)
		}
		return entries
	case []any:
		items := make([]any, len(sample))
		for i, item := range sample {
			items[i] = tagged(item, number)
		}
		return items
	case string:
		return strings.ReplaceAll(sample, "TAG", tagOf(number))
	case int64:
		if sample%1000 == 999 {
			return sample - 999 + number
		}
	}
	return sample
}

// holdsTexts reports whether a key is named after labels or annotations.
func holdsTexts(key *outline.Key) bool {
	field := FieldNamedBy(key.Name)
	return field == "labels" || field == "annotations"
}

func isInTexts(key *outline.Key) bool {
	return key.Parent != nil && (holdsTexts(key.Parent) || isInTexts(key.Parent))
}
