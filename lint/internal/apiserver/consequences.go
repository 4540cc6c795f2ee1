package apiserver

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// withoutConsequences drops the errors that only follow from another, so that one mistake gives one violation.
func withoutConsequences(errs []serverError) []serverError {
	var first []serverError
	seen := map[string]bool{}
	for _, e := range errs {
		if path := e.gap().Key(); !seen[path] {
			seen[path], first = true, append(first, e)
		}
	}
	// An object with this many faults has been given up on, and comparing each pair would be slow.
	const mostCompared = 200
	if len(first) > mostCompared {
		return first
	}
	var kept []serverError
	for i, e := range first {
		follows := func(cause serverError) bool { return e.followsFrom(cause) }
		// Of two errors that follow from each other, the first stays.
		if !slices.ContainsFunc(kept, follows) && !slices.ContainsFunc(first[i+1:], func(later serverError) bool { return follows(later) && !later.followsFrom(e) }) {
			kept = append(kept, e)
		}
	}
	return kept
}

// gap returns the error's field or, if that is missing with all around it, the part that was left out or left empty.
func (e serverError) gap() model.Path {
	for length := 1; length < len(e.at.Path); length++ {
		part := e.object.Get(e.at.Path[:length]...)
		if entries, isMap := part.Value.(map[string]any); !part.Set() || isMap && len(entries) == 0 {
			return part.Path
		}
	}
	return e.at.Path
}

func (e serverError) followsFrom(cause serverError) bool {
	isWritten := e.at.Set()
	switch {
	case len(e.at.Path) == 0, e.at.Path[0] == "status" && !isWritten:
		return true
	case isBelow(cause.at.Path, e.at.Path):
		// The error further down says more, unless the field is missing as a whole.
		return isWritten
	case isBelow(e.at.Path, cause.at.Path):
		return !cause.at.Set()
	case !isWritten && e.value != "" && e.value == cause.value, e.isAt("dataSourceRef.name") && !e.parent().Set():
		// The server has copied the bad value as a default.
		return true
	case e.Type == field.ErrorTypeNotFound && e.isAt("volumeMounts.name", "volumeDevices.name"):
		return cause.spoilsVolume(e.value)
	case e.isSelectorMismatch():
		return cause.isAt("metadata.name") && e.object.Is("Job") || slices.Contains(cause.at.Path, "selector") || slices.Contains(cause.at.Path, "labels")
	case e.isAt("spec.selector"):
		return cause.isAt("metadata.name") && e.object.Is("Job")
	}
	return e.dependsOnSibling(cause)
}

func isBelow(path, ancestor model.Path) bool {
	rest, below := path.Below(ancestor)
	return below && len(rest) > 0
}

// spoilsVolume reports whether the error is in the volume of a name, or in one without a name. The server then takes
// the volume's mounts for dangling.
func (e serverError) spoilsVolume(name string) bool {
	at := slices.IndexFunc(e.at.Path, func(key string) bool { return key == "volumes" || key == "volumeClaimTemplates" })
	if at < 0 || at+2 > len(e.at.Path) {
		return false
	}
	volume := e.object.Get(e.at.Path[:at+2]...)
	own := volume.Get("name").Text() + volume.Get("metadata", "name").Text()
	return own == name || e.isAt("volumes.name", "metadata.name")
}

// comparedWith holds the fields whose validity depends on a field beside them.
var comparedWith = map[string]string{"maxReplicas": "minReplicas", "progressDeadlineSeconds": "minReadySeconds", "apiGroup": "kind"}

// dependsOnSibling reports whether the cause is a field beside this one that decides what this one may be.
func (e serverError) dependsOnSibling(cause serverError) bool {
	if len(cause.at.Path) == 0 {
		return false
	}
	own, other := e.at.Path[len(e.at.Path)-1], cause.at.Path[len(cause.at.Path)-1]
	if _, isNear := e.at.Path.Below(cause.parent().Path); !isNear {
		return false
	}
	return comparedWith[own] == other || cause.isAt("spec.type") && own == "externalTrafficPolicy" ||
		(other == "type" || other == "operator") && (e.Type == field.ErrorTypeRequired || e.Type == field.ErrorTypeForbidden)
}

// isSelectorMismatch reports whether the error is about the labels of a pod template as a whole.
func (e serverError) isSelectorMismatch() bool {
	_, aboutAll := e.BadValue.(map[string]string)
	return aboutAll && e.object.Workload != nil && e.isAt("template.metadata.labels")
}
