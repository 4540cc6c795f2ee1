package render

import (
	"path"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Fault is a reason for which Helm would refuse to render.
type Fault struct {
	Kind     model.FaultKind
	Location model.Location
	// Template is the path of the file that was being rendered, if one was.
	Template string
	// Callers are the includes that lead to Location, from the outermost.
	Callers []emulator.Site
	Cause   string
	// Expression is the part of a template that went wrong.
	Expression string
	// Function is set if a function was called and refused its arguments.
	Function string
	// Symptom is what Helm would print.
	Symptom string
	// Lacks is the trait that this Helm version lacks, for FaultTooNew.
	Lacks helmver.Traits
	// Value is the key at fault, if that is known.
	Value model.Path
	// Unset is true if the fault is only that Value has not been set. Placeholder is a value to try for it.
	Unset       bool
	Placeholder any
}

// FaultOf turns a file that Helm would refuse into a fault.
func FaultOf(refused *model.InputError) Fault {
	if path.Base(refused.Location.File) == "values.yaml" {
		return valuesFault(refused, "")
	}
	return Fault{Kind: model.FaultChart, Location: refused.Location, Cause: refused.Cause, Symptom: refused.Cause}
}

func valuesFault(refused *model.InputError, fallback string) Fault {
	fault := Fault{Kind: model.FaultValues, Location: refused.Location, Cause: refused.Cause}
	if fault.Location.File == "" {
		fault.Location.File, fault.Symptom = fallback, refused.Cause
	} else {
		fault.Symptom = "failed to parse " + refused.Location.File
	}
	return fault
}

var faultKinds = map[emulator.ErrorKind]model.FaultKind{
	emulator.Syntax: model.FaultSyntax, emulator.Execution: model.FaultExecution,
	emulator.Required: model.FaultRequired, emulator.Failed: model.FaultFail,
}

func templateFault(err *emulator.Error) Fault {
	fault := Fault{
		Kind: faultKinds[err.Kind], Location: err.Site.Location(), Template: err.Template, Callers: err.Callers, Cause: err.Cause,
		Expression: err.Expression, Function: err.Function, Symptom: err.Error(), Lacks: err.Lacks, Value: err.Value,
	}
	if err.Lacks != 0 {
		fault.Kind = model.FaultTooNew
	}
	if fault.Unset = err.Kind == emulator.Required || len(err.Value) > 0; len(err.Value) > 0 {
		fault.Placeholder = Placeholder(err.Value)
	}
	return fault
}

var numericKey = lazy.Regexp(`(?i:^port|^replicas?|^count)$|(Port|Replicas|Count)$`)

const placeholderText = "placeholder"

// Placeholder returns a value for a key that has none.
func Placeholder(key model.Path) any {
	switch name := key[len(key)-1]; {
	case strings.HasSuffix(strings.ToLower(name), "nodeport"):
		return int64(30080)
	case !numericKey().MatchString(name):
		return placeholderText
	case strings.HasSuffix(strings.ToLower(name), "port"):
		return int64(8081)
	}
	return int64(1)
}
