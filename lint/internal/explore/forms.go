package explore

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// proposeForms queues, each alone, the other forms in which users give a key its value.
func (e *Explorer) proposeForms(key *outline.Key, path model.Path, current any) {
	for _, form := range e.formsOf(key, current) {
		e.proposeAlone(key, values.Assignment{Path: path, Value: form, Origin: values.OtherForm}, 1)
	}
}

// digest is what tools that pin an image add to its tag.
var digest = "@sha256:" + strings.Repeat("0", 64)

// longSuffix makes a tag as long as a pipeline does that adds a branch and a commit.
var longSuffix = "-feature-new-checkout-page-" + strings.Repeat("a", 40)

// needsUnusualTag reports whether a finding needs a digest or a very long text in an image's tag.
func (s *suspect) needsUnusualTag() bool {
	return s.hasSetting(func(tried setting) bool {
		text, _ := tried.Value.(string)
		return strings.HasSuffix(text, digest) && !s.chart.Mentions("sha256:") || strings.HasSuffix(text, longSuffix)
	})
}

func (e *Explorer) formsOf(key *outline.Key, current any) (forms []any) {
	entry := e.solver.Manual.Of(key)
	text, isText := current.(string)
	items, _ := current.([]any)
	switch {
	case isTag(key) && !slices.ContainsFunc(key.Reads, isOutsideImage):
		// Any tag will do for an image.
	case isTag(key) && (isText || current == nil):
		// A chart with a key for the digest does not expect one in the tag.
		if key.Parent.Children["digest"] == nil && key.Parent.Children["sha"] == nil && !strings.Contains(text, "@") {
			forms = append(forms, cmp.Or(text, "1.2.3")+digest)
		} else if key.Has(outline.Printed) && len(key.Reads) > 1 {
			forms = append(forms, cmp.Or(text, "1.2.3")+longSuffix)
		}
		// A tag often gets to its comparison through functions that the outline does not follow.
		if e.chart.Mentions("semver") {
			forms = append(forms, "nightly")
		}
		// An image that is tagged 26.1.0 is mostly tagged 26 too, which YAML reads as a number.
		major, _, _ := strings.Cut(cmp.Or(text, e.chart.Describe().AppVersion), ".")
		if number, err := strconv.ParseInt(major, 10, 64); err == nil && number > 1 && key.Has(outline.AsText) {
			forms = append(forms, number)
		}
	case solve.LandsIn(key, "number") && (isText || current == nil) && key.IsInItem() && !slices.ContainsFunc(key.Fields, isNoBackendPort) && !key.Has(outline.Inspected):
		// The backend of an Ingress may name its port.
		forms = append(forms, "http")
	case len(items) > 0 && key.Has(outline.Counted):
		forms = append(forms, []any{})
	}
	if entry.IsNullable && current != nil && key.Has(outline.AsText|outline.Counted) {
		forms = append(forms, nil)
	}
	return forms
}

func isOutsideImage(reading outline.Reading) bool {
	return !strings.HasPrefix(strings.TrimLeft(reading.Site.Line(), " -"), "image:")
}

func isNoBackendPort(field outline.Field) bool {
	return field.Name != "number" && field.Name != "servicePort"
}

// isTag reports whether a key holds the tag of an image, as it does beside a repository.
func isTag(key *outline.Key) bool {
	return solve.FieldNamedBy(key.Name) == "tag" && len(key.Children) == 0 && key.Parent.Children["repository"] != nil
}

// exampleVariants returns the settings of each file of values that the chart has as an example.
func (e *Explorer) exampleVariants() (variants []Variant) {
	const most = 8
	for _, example := range e.chart.Examples() {
		if v := (Variant{settings: e.settingsIn(example.Values, nil)}); example.IsWhole && len(v.settings) > 0 && len(variants) < most {
			variants = append(variants, v)
		}
	}
	return variants
}

// settingsIn splits some values into the keys that templates read, and leaves out those that change nothing.
func (e *Explorer) settingsIn(tree map[string]any, above model.Path) (settings []setting) {
	for _, name := range model.SortedKeys(tree) {
		path, value := above.With(name), values.AsSet(tree[name])
		key := e.solver.Outline.Values.Find(path)
		current, _ := path.Lookup(e.solver.Base)
		switch entries, isMap := value.(map[string]any); {
		case key == nil || value == nil || !e.maySet(path) || reflect.DeepEqual(value, values.AsSet(current)):
		case isMap && !key.Has(outline.Dumped|outline.Ranged):
			settings = append(settings, e.settingsIn(entries, path)...)
		case value == true || value == false:
			settings = append(settings, setting{Assignment: values.Assignment{Path: path, Value: value}})
		default:
			settings = append(settings, setting{Assignment: values.Assignment{Path: path, Value: value, Origin: values.Example}})
		}
	}
	return settings
}
