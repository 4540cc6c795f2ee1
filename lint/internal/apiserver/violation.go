package apiserver

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Reason is a kind of Violation.
type Reason string

// The reasons, as the rules know them.
const (
	WrongType        Reason = "wrong-type"
	UnknownField     Reason = "unknown-field"
	RepeatedKey      Reason = "repeated-key"
	RepeatedItem     Reason = "repeated-item"
	UnpatchableItem  Reason = "unpatchable-item"
	NullField        Reason = "null-field"
	InvalidName      Reason = "invalid-name"
	EmptyReference   Reason = "empty-reference"
	MissingVolume    Reason = "missing-volume"
	ExclusiveFields  Reason = "exclusive-fields"
	SelectorMismatch Reason = "selector-mismatch"
	HeadlessType     Reason = "headless-type"
	InvalidValue     Reason = "invalid-value"
	LeftoverField    Reason = "leftover-field"
	PodSecurity      Reason = "pod-security"
	LimitRange       Reason = "limit-range"
	Quota            Reason = "quota"
)

// Violation is a field that the API server does not take as it stands.
type Violation struct {
	Reason Reason
	Path   model.Path
	// Detail completes a sentence that begins with the field. It quotes names, but no data.
	Detail string
	// Fix says what to change, where the rule's general advice would mislead.
	Fix string
	// Meant is the name that an unknown field is a slip for, if there is one.
	Meant string
	// Assumes is what must hold for the cluster's server to agree, if that is in doubt.
	Assumes string
	// Blank is set if the field is written, but with nothing in it, as when a value is not given.
	Blank bool
	// Unlisted is set if the field takes one of a few values, and has another.
	Unlisted bool
	// Tolerated is set if the object is accepted nonetheless, though its pods or claims may not be.
	Tolerated bool
	// UntilMinor is the minor version of Kubernetes that lifts the restriction, or 0.
	UntilMinor int
}

// Refuses reports whether the server refuses the object for it. Some violations count only in a server-side apply.
func (v Violation) Refuses(serverSide bool) bool {
	return !v.Tolerated && v.Reason != RepeatedKey && (serverSide || !slices.Contains([]Reason{UnknownField, RepeatedItem, NullField}, v.Reason))
}

// validator collects the violations of one object.
type validator struct {
	*Server
	object *manifest.Object
	found  []Violation
	// dropped holds the fields that the library has and the server does not.
	dropped []model.Path
}

func (v *validator) add(reason Reason, path model.Path, format string, args ...any) *Violation {
	value, written := path.Lookup(v.object.Body)
	v.found = append(v.found, Violation{Reason: reason, Path: slices.Clone(path), Detail: fmt.Sprintf(format, args...), Blank: written && isEmpty(value)})
	return &v.found[len(v.found)-1]
}

func (v *validator) has(reason Reason) bool {
	return slices.ContainsFunc(v.found, func(found Violation) bool { return found.Reason == reason })
}

func (v *validator) isRefused() bool {
	return slices.ContainsFunc(v.found, func(found Violation) bool { return found.Refuses(false) })
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || isList && len(list) == 0
}

// suggest gives an unknown field the name that was meant, if that is among some fields and not yet among its siblings.
func (v *Violation) suggest(fields []string, siblings map[string]any) {
	slices.Sort(fields)
	name := v.Path[len(v.Path)-1]
	if near := model.NearNames(name, fields); len(near) == 1 && siblings[near[0]] == nil {
		v.Meant, v.Detail, v.Fix = near[0], v.Detail+"; it is spelt "+near[0], fmt.Sprintf("Write `%s` in place of `%s`.", near[0], name)
	}
}
