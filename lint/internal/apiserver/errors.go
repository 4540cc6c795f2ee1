package apiserver

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// serverError is one of the server's errors, placed in the manifest.
type serverError struct {
	*field.Error
	object *manifest.Object
	at     manifest.Field
	// value is the bad value as text, if it is a scalar. isText is set if it is a string.
	value  string
	isText bool
}

func place(o *manifest.Object, err *field.Error) serverError {
	e := serverError{Error: err, object: o}
	bad := err.BadValue
	if either, isEither := bad.(intstr.IntOrString); isEither {
		if bad = either.StrVal; either.Type == intstr.Int {
			bad = either.IntVal
		}
	}
	switch value := reflect.Indirect(reflect.ValueOf(bad)); {
	case value.Kind() == reflect.String:
		e.value, e.isText = value.String(), true
	case value.CanInt(), value.CanFloat(), value.Kind() == reflect.Bool:
		e.value = fmt.Sprint(value)
	}
	if e.at = o.Get(pathOf(o, err.Field, e.value)...); e.isText && err.Type == field.ErrorTypeInvalid {
		e.at = narrowed(e.at, e.value)
	}
	if moved := e.faultyField(); !slices.Equal(moved.Path, e.at.Path) {
		if e.at = moved; e.isAt("type") {
			e.value, e.isText = moved.Text(), true
		}
	}
	return e
}

// parent returns the field around the one at fault.
func (e serverError) parent() manifest.Field {
	return e.object.Get(e.at.Path[:max(len(e.at.Path)-1, 0)]...)
}

var listIndex = lazy.Regexp(`\[\d+\]`)

// isAt reports whether the error's field, without its indexes, ends in one of some suffixes.
func (e serverError) isAt(suffixes ...string) bool {
	path := "." + listIndex().ReplaceAllString(e.at.Path.Field(), "")
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, "."+suffix) })
}

// addErrors adds a violation for each mistake behind the server's errors.
func (v *validator) addErrors(errs field.ErrorList) {
	var placed []serverError
	for _, err := range errs {
		if e := place(v.object, err); v.object.Name != "" || !slices.Equal(e.at.Path, model.Path{"metadata", "name"}) {
			placed = append(placed, e)
		}
	}
	for _, e := range withoutConsequences(placed) {
		v.addError(e)
	}
}

func (v *validator) addError(e serverError) {
	violation := v.add(InvalidValue, e.at.Path, "%s", e.describe())
	violation.Unlisted, violation.Fix = e.Type == field.ErrorTypeNotSupported, e.generalFix()
	refine(violation, e)
	// Server-side apply would refuse a repeated or an empty item too, but it is one mistake.
	if added := *violation; e.Type == field.ErrorTypeDuplicate || isEmpty(e.at.Value) || e.isAt("mountPath") {
		v.found = slices.DeleteFunc(v.found, func(found Violation) bool {
			_, inItem := added.Path.Below(found.Path)
			_, inList := added.Path.Below(found.Path[:max(len(found.Path)-1, 0)])
			return found.Reason == NullField && inItem || found.Reason == RepeatedItem && (inItem || inList && e.isAt("topologySpreadConstraints"))
		})
	}
}

// examples matches what the server appends to a rule about names: examples and a regular expression.
var examples = lazy.Regexp(`,? \(e\.g\. .*regex used for validation.*|^\S+ in body `)

// maxDetail bounds a detail, into which the server may print a whole object.
const maxDetail = 300

func (e serverError) detail() string {
	firstLine, _, _ := strings.Cut(e.Detail, "\n")
	return shortened(examples().ReplaceAllString(firstLine, ""), maxDetail)
}

func shortened(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

// quoted is the bad value for a message, or "" if it is no scalar or may be a secret.
func (e serverError) quoted() string {
	_, inMetadata := e.at.Path.Below(model.Path{"metadata"})
	switch {
	case !inMetadata && (e.object.Is("Secret") && !e.isAt(e.value) || !e.object.BuiltIn() && e.Type == field.ErrorTypeInvalid):
		return ""
	case !e.at.Set(), e.value == "" && e.at.Value != "":
		return ""
	case e.isText:
		return strconv.Quote(shortened(e.value, maxDetail))
	}
	return e.value
}

// choices lists the values that a field takes, if the error says that it has another.
func (e serverError) choices() string {
	_, list, _ := strings.Cut(e.Detail, ": ")
	return strings.TrimPrefix(strings.ReplaceAll(list, `"`, ""), ", ")
}

// describe words the error as the rest of a sentence that begins with the field.
func (e serverError) describe() string {
	verdict := "is invalid"
	switch e.Type {
	case field.ErrorTypeRequired:
		if verdict = "is required"; !isEmpty(e.at.Value) {
			verdict = "is incomplete"
		}
	case field.ErrorTypeForbidden:
		verdict = "is not allowed"
	case field.ErrorTypeNotSupported:
		if isEmpty(e.at.Value) {
			return "is required, and takes one of " + e.choices()
		}
		return fmt.Sprintf("is %s, which is none of %s", cmp.Or(e.quoted(), "something"), e.choices())
	case field.ErrorTypeDuplicate:
		return "must be unique, and " + cmp.Or(e.quoted(), "this one") + " is taken"
	case field.ErrorTypeNotFound:
		return "is " + e.quoted() + ", which does not exist"
	case field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		verdict = "is too long"
	default:
		if e.isAt("spec.selector") && !e.at.Set() {
			return "is required"
		}
		if value := e.quoted(); value != "" {
			verdict = value + " " + verdict
		}
	}
	return strings.TrimSuffix(verdict+": "+e.detail(), ": ")
}

const fixRequired = "Set the field. If a value fills it in, give that value a default or wrap it in `required`."

func (e serverError) generalFix() string {
	switch e.Type {
	case field.ErrorTypeRequired:
		return fixRequired
	case field.ErrorTypeNotSupported:
		return "Write one of " + e.choices() + ", with the same capitals."
	case field.ErrorTypeDuplicate:
		return "Remove one of the two, or change it."
	case field.ErrorTypeForbidden:
		return "Remove the field, or change what the message names."
	}
	return ""
}
