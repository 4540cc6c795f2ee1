package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Reason is a kind of Violation.
type Reason string

// The reasons, as the rules know them.
const (
	WrongType        Reason = "wrong-type"
	UnknownField     Reason = "unknown-field"
	RepeatedKey      Reason = "repeated-key"
	RepeatedItem     Reason = "repeated-item"
	InvalidName      Reason = "invalid-name"
	EmptyReference   Reason = "empty-reference"
	MissingVolume    Reason = "missing-volume"
	ExclusiveFields  Reason = "exclusive-fields"
	SelectorMismatch Reason = "selector-mismatch"
	HeadlessType     Reason = "headless-type"
	InvalidValue     Reason = "invalid-value"
)

// Violation is a field that the API server does not take as it stands.
type Violation struct {
	Reason Reason
	Path   model.Path
	// Detail completes a sentence that begins with the field. It quotes names, but no data.
	Detail string
	// Fix says what to change, where the rule's general advice would mislead.
	Fix string
	// Blank is set if the field is written, but with nothing in it, as when a value is not given.
	Blank bool
	// Tolerated is set if the object is accepted nonetheless.
	Tolerated bool
	// UntilMinor is the minor version of Kubernetes that lifts the restriction, or 0.
	UntilMinor int
}

type validator struct {
	object *Object
	found  []Violation
}

func validate(o *Object, repeats []yamlpos.Repeat) []Violation {
	v := &validator{object: o}
	v.checkRepeats(repeats)
	for _, required := range []string{"apiVersion", "kind"} {
		v.require(o.Get(required))
	}
	if goType := kube.GoType(o.APIVersion, o.Kind); goType != nil {
		v.checkType(o.Body, goType, nil)
	} else {
		v.checkType(o.Body["metadata"], objectMetaType, model.Path{"metadata"})
	}
	// The API server validates only what it could decode.
	if !slices.ContainsFunc(v.found, func(found Violation) bool { return found.Reason == WrongType }) {
		v.checkMetadata()
		if o.Workload != nil {
			v.checkWorkload()
		} else if check := kindChecks[o.Kind]; check != nil && o.BuiltIn() {
			check(v)
		}
	}
	slices.SortStableFunc(v.found, func(a, b Violation) int { return slices.Compare(a.Path, b.Path) })
	return v.found
}

func (v *validator) checkRepeats(repeats []yamlpos.Repeat) {
	prefix, topLevel, loses := v.object.Prefix, map[string]bool{}, false
	for _, repeat := range repeats {
		if len(repeat.Path) <= len(prefix) || !slices.Equal(repeat.Path[:len(prefix)], prefix) {
			continue
		}
		path := repeat.Path[len(prefix):]
		v.add(RepeatedKey, Field{Path: path}, "is written twice, and only the last counts").Tolerated = !repeat.Loses || repeat.Scalar
		if len(path) == 1 {
			topLevel[path[0]], loses = true, loses || repeat.Loses
		}
	}
	// Two objects that have run together are one cause, however many keys they share.
	if topLevel["kind"] && topLevel["metadata"] && loses {
		v.found = slices.DeleteFunc(v.found, func(found Violation) bool { return len(found.Path) == 1 })
		v.add(RepeatedKey, v.object.Get("kind"), "is written twice: a `---` is missing, so the object before this one is lost").
			Fix = "Put a line with `---` before each object. In a range, it belongs inside the loop."
	}
}

func (v *validator) add(reason Reason, at Field, format string, args ...any) *Violation {
	value, written := at.Path.Lookup(v.object.Body)
	v.found = append(v.found, Violation{Reason: reason, Path: slices.Clone(at.Path), Detail: fmt.Sprintf(format, args...), Blank: written && isEmpty(value)})
	return &v.found[len(v.found)-1]
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || isList && len(list) == 0
}

// require reports whether the field is there.
func (v *validator) require(field Field) bool {
	if isEmpty(field.Value) {
		v.add(InvalidValue, field, "is required").Fix = "Set the field. If a value fills it in, give that value a default or wrap it in `required`."
	}
	return !isEmpty(field.Value)
}

// reference checks a field that names another object.
func (v *validator) reference(field Field) {
	if field.Text() == "" {
		v.add(EmptyReference, field, "is empty")
	}
}

// name checks a text, if it is given, with one of Kubernetes' own validations.
func (v *validator) name(field Field, valid func(string) []string) *Violation {
	if field.Text() == "" {
		return &Violation{}
	}
	return v.text(field, field.Text(), valid)
}

func (v *validator) text(at Field, text string, valid func(string) []string) *Violation {
	problems := valid(text)
	if len(problems) == 0 {
		return &Violation{}
	}
	problem, _, _ := strings.Cut(problems[0], " (e.g.")
	if strings.Contains(problem, "no more than") {
		return v.add(InvalidName, at, "%q is invalid: %s, and has %d", text, problem, len(text))
	}
	violation := v.add(InvalidName, at, "%q is invalid: %s", text, problem)
	violation.Fix = fixForName(problem)
	return violation
}

// fixForName says which edit satisfies one of Kubernetes' checks of a name, given that check's complaint.
func fixForName(problem string) string {
	switch {
	case strings.Contains(problem, "RFC 1123 subdomain"):
		return "Use only lower-case letters, digits, - and dots, with a letter or a digit at each end and beside each dot."
	case strings.Contains(problem, "RFC 1123 label"), strings.Contains(problem, "must not contain dots"):
		return "Use only lower-case letters, digits and -, with a letter or a digit at each end."
	case strings.Contains(problem, "DNS-1035"):
		return "Begin the name with a lower-case letter."
	case strings.Contains(problem, "a valid label must"), strings.Contains(problem, "name part must consist"):
		return "Use only letters, digits, -, _ and dots, with a letter or a digit at each end."
	case strings.Contains(problem, "a valid config key"):
		return "Use only letters, digits, -, _ and dots in the key. To mount it under a path, use the volume's items."
	}
	return "Edit the text so that it keeps to the rule that the message quotes."
}

func (v *validator) oneOf(field Field, allowed ...string) {
	if text := field.Text(); text != "" && !slices.Contains(allowed, text) {
		v.add(InvalidValue, field, "is %q, which is none of %s", text, strings.Join(allowed, ", ")).
			Fix = "Write one of " + strings.Join(allowed, ", ") + ", with the same capitals."
	}
}

func (v *validator) port(field Field) {
	if number := field.Int(0); number < 1 || number > 65535 {
		v.add(InvalidValue, field, "must be between 1 and 65535, and is %d", number)
	}
}

// atMostOne checks fields that exclude each other, and returns how many are set.
func (v *validator) atMostOne(parent Field, names ...string) int {
	set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isEmpty(parent.Get(name).Value) })
	if len(set) > 1 {
		v.add(ExclusiveFields, parent.Get(set[len(set)-1]), "may not be set together with %s", set[0])
	}
	return len(set)
}

func (v *validator) exactlyOne(parent Field, names ...string) {
	if v.atMostOne(parent, names...) == 0 {
		v.add(InvalidValue, parent, "needs one of %s", strings.Join(names, ", "))
	}
}

// unique checks that no two items have the same text under key.
func (v *validator) unique(items []Field, key string) {
	seen := map[string]bool{}
	for _, item := range items {
		field := item.Get(key)
		if text := field.Text(); text != "" && seen[text] {
			v.add(InvalidValue, field, "must be unique, and %q is taken", text)
			// Server-side apply would refuse the same item, but it is one cause.
			v.found = slices.DeleteFunc(v.found, func(f Violation) bool { return f.Reason == RepeatedItem && slices.Equal(f.Path, item.Path) })
		}
		seen[field.Text()] = true
	}
}
