package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addValidity adds the reasons for which the API server would refuse the object: no name, an unserved kind, invalid
// fields.
func (a *analyzer) addValidity(item *timeline.Item) {
	if a.isRepeatedHook(item) {
		return
	}
	if generated := item.Get("metadata", "generateName").Text() != ""; item.Kind != "" && (item.Name == "" || generated) {
		nameless := facts.Nameless{Object: item.Ref(), Step: item.Run.Info, HasMetadata: item.Get("metadata").Set(), GenerateName: generated}
		if hook := item.Document.Hook; hook != nil {
			nameless.DeletePolicies = hook.DeletePolicies
		}
		a.found.Nameless = append(a.found.Nameless, nameless)
	}
	if unserved := a.unserved(item); unserved.Reason != "" {
		unserved.Object, unserved.Step, unserved.APIVersion = item.Ref(), item.Run.Info, item.APIVersion
		a.found.Unserved = append(a.found.Unserved, unserved)
		if item.BuiltIn() {
			return
		}
	}
	for _, v := range item.Violations() {
		a.found.Violations = append(a.found.Violations, facts.Violation{
			Object: item.Ref(), Step: item.Run.Info, Reason: string(v.Reason), Path: v.Path, Field: v.Path.Field(),
			Detail: v.Detail, Fix: v.Fix, Blank: v.Blank, Tolerated: v.Tolerated, UntilMinor: v.UntilMinor,
		})
	}
}

// isRepeatedHook reports whether the added upgrade runs a hook that an earlier step ran unchanged, so that its facts
// are known.
func (a *analyzer) isRepeatedHook(item *timeline.Item) bool {
	return !item.Run.Declared && slices.ContainsFunc(a.Versions(item.Key()), func(earlier *timeline.Item) bool {
		return earlier.AppliedAt < item.AppliedAt && earlier.Object == item.Object
	})
}
