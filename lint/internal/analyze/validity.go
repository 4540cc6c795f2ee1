package analyze

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addValidity adds the reasons for which the API server would refuse the object: no name, an unserved kind, invalid
// fields.
func (a *analyzer) addValidity(item *timeline.Item) {
	if a.isRepeatedHook(item) {
		return
	}
	if generated := item.Get("metadata", "generateName").Text() != ""; item.Kind != "" && (item.Name == "" || generated) {
		nameless := facts.Nameless{Object: item.Ref(), Step: item.StepFacts(), HasMetadata: item.Get("metadata").Set(), GenerateName: generated}
		if hook := item.Document.Hook; hook != nil {
			nameless.DeletePolicies = hook.DeletePolicies
		}
		a.found.Nameless = append(a.found.Nameless, nameless)
	}
	if unserved := a.unserved(item); unserved.Reason != "" {
		unserved.Object, unserved.Step, unserved.APIVersion = item.Ref(), item.StepFacts(), item.APIVersion
		a.found.Unserved = append(a.found.Unserved, unserved)
		if item.BuiltIn() {
			a.addFaultsBehindRemoval(item, unserved)
			return
		}
	}
	violations := a.Server.Create(item.Object, a.definitionOf(item))
	if item.Run.Release.Deployer == model.ArgoCD && item.Apply() == model.ClientSide {
		violations = slices.Concat(violations, tooLongToApply(item.Object))
	}
	for _, v := range violations {
		// OpenShift fills in the images that this annotation names.
		if item.Annotations["image.openshift.io/triggers"] == "" || v.Path[len(v.Path)-1] != "image" {
			a.addViolation(item, v)
		}
	}
	if item.Phase == timeline.PhaseCRDs {
		a.addTemplateActions(item, violations)
	}
	if !slices.ContainsFunc(violations, func(v apiserver.Violation) bool {
		return v.Refuses(false) || v.Tolerated && v.Reason != apiserver.RepeatedKey
	}) {
		a.addDenials(item)
	}
}

// addFaultsBehindRemoval adds what would be wrong with an object under the apiVersion that has replaced its own, and is
// not due to that change: a fault of its metadata, or of any field if the two versions have the same.
func (a *analyzer) addFaultsBehindRemoval(item *timeline.Item, unserved facts.Unserved) {
	if unserved.Reason != "removed" || unserved.Instead == "" {
		return
	}
	isAlike := slices.Contains([]string{"autoscaling/v2beta2", "batch/v1beta1", "batch/v2alpha1", "policy/v1beta1", "rbac.authorization.k8s.io/v1beta1"}, item.APIVersion)
	for _, v := range a.Server.CreateAs(item.Object, unserved.Instead) {
		if isAlike || v.Path[0] == "metadata" || v.Reason == apiserver.RepeatedKey {
			a.addViolation(item, v)
		}
	}
}

// tooLongToApply finds an object that does not fit into the annotation in which a client-side apply keeps a copy of it.
func tooLongToApply(o *manifest.Object) []apiserver.Violation {
	const limit = 256 << 10
	text, _ := json.Marshal(o.Body) // It has been decoded from YAML.
	if len(text) <= limit {
		return nil
	}
	return []apiserver.Violation{{
		Reason: apiserver.InvalidValue, Path: model.Path{"metadata", "annotations"},
		Detail: fmt.Sprintf("would hold a copy of its %d KiB for the client-side apply, and may have 256 KiB at most", len(text)>>10),
		Fix:    "Add ServerSideApply=true to the Application's syncPolicy.syncOptions.",
	}}
}

// schemaCheckMinor is the first version of Kubernetes that checks for unknown fields. Before it, every Helm does.
const schemaCheckMinor = 25

// addViolation returns the fact that it adds, for the caller to complete.
func (a *analyzer) addViolation(item *timeline.Item, v apiserver.Violation) *facts.Violation {
	fact := facts.Violation{
		Object: item.Ref(), Step: item.StepFacts(), Reason: string(v.Reason), Path: v.Path, Field: v.Path.Field(),
		Detail: v.Detail, Fix: v.Fix, Meant: v.Meant, Blank: v.Blank, Unlisted: v.Unlisted, Tolerated: v.Tolerated, UntilMinor: v.UntilMinor,
	}
	if v.Assumes != "" {
		fact.Assumes = []string{v.Assumes}
	}
	// Flux replaces the labels of an object by those that it can read, and one that is no text spoils them all.
	if release := item.Run.Release; release.Tool == model.Flux && release.IsPlain() && v.Reason == apiserver.WrongType && len(v.Path) == 3 && v.Path[1] == "labels" {
		fact.Reason = "lost-labels"
	}
	// Flux decodes an object of client-go's kinds into its Go type before it applies it.
	if release := item.Run.Release; release.Tool == model.Flux && release.IsPlain() && v.Reason == apiserver.UnknownField && item.BuiltIn() &&
		!item.Is("CustomResourceDefinition") && !item.Is("APIService") {
		fact.Reason = "dropped-field"
	}
	if v.Tolerated && item.Workload != nil {
		fact.AwaitedPods, fact.Starts = item.AwaitedPods(), item.StartsPods()
	}
	// Helm sends the files of crds/ as they are.
	if v.Reason == apiserver.UnknownField && item.Run.Release.Deployer == model.Helm && item.Phase != timeline.PhaseCRDs {
		a.Noted |= helmver.ValidatesOnClient
		fact.RefusedByClient = a.Helm.Has(helmver.ValidatesOnClient) || a.Kube.Minor < schemaCheckMinor
	}
	a.found.Violations = append(a.found.Violations, fact)
	return &a.found.Violations[len(a.found.Violations)-1]
}

// definitionOf returns the CRD against which the server checks a custom resource, or nil if the case does not have it.
func (a *analyzer) definitionOf(item *timeline.Item) *manifest.Object {
	definitions := a.CRDs(item.Group, item.Kind)
	if len(definitions) == 0 {
		return nil
	}
	// If it comes too late or in no set order, that is a fault of its own, and the object must fit it all the same.
	live := cmp.Or(a.LiveAt(definitions[0].Key(), item.AppliedAt), definitions[0])
	if live.Run.IsRunning() && live.Next != nil && live.Next.Run.UnorderedWith(item.Run) {
		live = live.Next
	}
	return live.Object
}

// chartAction matches an action that only Helm would run. Other programs have templates too.
var chartAction = lazy.Regexp(`\{\{[^}]*(\.Values\b|\.Release\.|\.Chart\.|\b(include|template) ")[^}]*\}\}`)

// addTemplateActions adds the template actions in a file of crds/, where they stay text.
func (a *analyzer) addTemplateActions(item *timeline.Item, known []apiserver.Violation) {
	var found []apiserver.Violation
	model.Walk(item.WithoutSchemas(), func(path model.Path, value any) {
		text, _ := value.(string)
		if strings.Contains(text, "{{") && chartAction().MatchString(text) && !slices.ContainsFunc(known, func(v apiserver.Violation) bool { return slices.Equal(v.Path, path) }) {
			found = append(found, apiserver.Violation{Reason: "template-action", Path: slices.Clone(path), Detail: "holds a template action", Tolerated: true})
		}
	})
	if len(found) > 0 {
		a.addViolation(item, slices.MinFunc(found, func(a, b apiserver.Violation) int { return slices.Compare(a.Path, b.Path) }))
	}
}

// isRepeatedHook reports whether the added upgrade runs a hook that an earlier step ran unchanged, so that its facts
// are known.
func (a *analyzer) isRepeatedHook(item *timeline.Item) bool {
	return !item.Run.Declared && slices.ContainsFunc(a.Versions(item.Key()), func(earlier *timeline.Item) bool {
		return earlier.AppliedAt < item.AppliedAt && earlier.Object == item.Object
	})
}
