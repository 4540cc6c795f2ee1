package emulator

import (
	"maps"
	"strings"
	"sync/atomic"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/yamlblock"
)

// Request is one render of a set.
type Request struct {
	Helm helmver.Version
	// Values are coalesced. The render does not change them or Release, whatever the templates do.
	Values       map[string]any
	Release      map[string]any
	Capabilities Capabilities
	// CustomAPIs come after Capabilities.APIVersions. They may differ within a variant.
	CustomAPIs []string
	// Chart returns what a scope's templates see as .Chart.
	Chart func(*Scope) any
	// Variant must differ between requests whose Capabilities or Chart differ other than by Helm.
	Variant string
	Seed    uint64
	// Lookup answers the lookup function, with a map that templates may change. If nil, the cluster is empty.
	Lookup func(Query) map[string]any
	// YAML, if set, shares the work of fromYaml with whoever else decodes the same text.
	YAML *yamlblock.Decoder
	// Only, if set, says which files are wanted. It must include those that write shared state.
	Only func(name string) bool
	// Trace names a file whose Output is to have Origins.
	Trace string
	// At, if set, is called with the path of each file that is about to run.
	At func(path string)
}

// Query is the arguments of lookup.
type Query struct{ APIVersion, Kind, Namespace, Name string }

// Output is the result of rendering one file. Renders share it, so it is read-only.
type Output struct {
	// Name is Helm's name for the file, and Path the one to report.
	Name, Path string
	Text       string
	// Noted are the traits on which the text depends, and Notes the first place for each.
	Noted helmver.Traits
	Notes []Note
	Hints []Hint
	// Random is set if a random, clock or key function was called.
	Random bool
	// Writes is set if the file changed state that later files can see.
	Writes bool
	// Origins has an entry for each line of Text, if the file was traced.
	Origins []Origin

	// set is where it was made, and alsoIn the last other one in which it was found to hold.
	set    *Set
	alsoIn atomic.Pointer[Set]
	// callees are the templates that ran. definesItself is set if a text for tpl had a define.
	callees       []*definition
	definesItself bool
	reads         []read
	lookups       []lookupRead
	branches      []*branch
	helm          helmver.Version
	seed          uint64
	// askedAPIs are the arguments of .Capabilities.APIVersions.Has, and readsAllAPIs is set for any other use of that list.
	customAPIs, askedAPIs []string
	readsAllAPIs          bool
}

// LooksUp reports whether the file asked the cluster for an object.
func (o *Output) LooksUp() bool { return len(o.lookups) > 0 }

// AskedAPIs lists the APIs for which the file asked whether the cluster has them.
func (o *Output) AskedAPIs() []string { return o.askedAPIs }

// ReadsAllAPIs reports whether the file used the list of those in another way.
func (o *Output) ReadsAllAPIs() bool { return o.readsAllAPIs }

// Callees lists the paths of the files whose templates ran, some more than once.
func (o *Output) Callees() []string {
	paths := make([]string, len(o.callees))
	for i, called := range o.callees {
		paths[i] = called.file.path
	}
	return paths
}

// Note is a place where a trait mattered.
type Note struct {
	Trait helmver.Traits
	Site  Site
}

// Render runs the set's files in Helm's order. Like Helm it stops at the first fault, which is an
// *Error or a *model.LimitError; the outputs then end with what the failing file did until then.
func (s *Set) Render(request Request) ([]*Output, error) {
	if err := s.checkSyntax(request.Helm); err != nil {
		return nil, err
	}
	m := newMachine(s, request)
	defer m.returnToPool()
	contexts := map[*Scope]chartutil.Values{}
	m.request.Release = maps.Clone(request.Release)
	m.tracked[identity(m.request.Release)] = s.library.inputs.root.child("Release")
	m.buildContext(s.root, s.library.inputs.root, maps.Clone(request.Values), contexts)
	m.state(s.library.inputs.root).value = contexts[s.root]

	outputs := make([]*Output, 0, len(s.files))
	// Most files are not run, so one map serves as .Template of those of a scope until a template may have got hold of it.
	var template chartutil.Values
	var templateOf *Scope
	for _, f := range s.files {
		if f.partial {
			continue
		}
		// The context keeps this for whoever is handed it later, as a parent is through .Subcharts.
		context := contexts[f.scope]
		if templateOf != f.scope {
			template, templateOf = chartutil.Values{"BasePath": f.scope.Dir + "/templates"}, f.scope
			context["Template"] = template
		}
		template["Name"] = f.name
		if request.Only != nil && !request.Only(f.name) {
			continue
		}
		traced := f.name == request.Trace
		if !traced && !m.untracked && !reuse.IsOff() {
			if known := f.cache.find(m); known != nil {
				outputs = append(outputs, known)
				continue
			}
		}
		output, err := m.runFile(f, context, traced)
		outputs, templateOf = append(outputs, output), nil
		if err != nil {
			return outputs, err
		}
		if !traced && m.readsAreReliable() {
			f.cache.add(m, output)
		}
	}
	return outputs, nil
}

func (s *Set) checkSyntax(helm helmver.Version) *Error {
	for _, f := range s.files {
		if fault, trait := f.parsed.syntaxFaultOn(helm); fault != nil {
			return syntaxErrorAt(f, fault, trait)
		}
	}
	return nil
}

// buildContext makes the dot of a scope's templates and of those of its children.
func (m *machine) buildContext(scope *Scope, at *input, values map[string]any, contexts map[*Scope]chartutil.Values) map[string]any {
	context := map[string]any{
		"Chart":        m.request.Chart(scope),
		"Files":        scope.Files,
		"Release":      m.request.Release,
		"Capabilities": m.capabilities,
		"Values":       chartutil.Values(values),
	}
	subcharts := map[string]any{}
	for _, child := range scope.Children {
		own := map[string]any{}
		if given, isMap := values[child.Name].(map[string]any); isMap {
			maps.Copy(own, given)
			values[child.Name] = own
		}
		subcharts[child.Name] = m.buildContext(child, at.subchart(child.Name), own, contexts)
	}
	if m.request.Helm.Has(helmver.SubchartsObject) {
		context["Subcharts"] = subcharts
	}
	m.tracked[identity(context)], m.tracked[identity(values)] = at, at.child("Values")
	m.tracked[identity(subcharts)] = at.child("Subcharts")
	contexts[scope] = context
	return context
}

func (m *machine) runFile(f *file, context chartutil.Values, traced bool) (output *Output, err error) {
	if m.request.At != nil {
		m.request.At(f.path)
	}
	output = m.begin(f, traced)
	defer func() {
		m.finishRecord()
		if cause := recover(); cause != nil {
			err = m.explain(cause)
		}
	}()
	m.call(m.set.named[f.name], context, nil, nil)
	output.Text = strings.ReplaceAll(string(m.out), noValue, "")
	if m.written += int64(len(output.Text)); m.written > m.set.library.limits.RenderedSize {
		m.exceedSize()
	}
	if traced {
		output.Origins = m.trace.lines
	}
	return output, nil
}

// noValue is what text/template prints for a missing value, and what Helm then removes.
const noValue = "<no value>"

// ReadsRelease reports whether the file depends on a field of .Release.
func (o *Output) ReadsRelease(fields ...string) bool {
	for _, r := range o.reads {
		switch in := r.input; {
		case r.depth != readValue && (in.context || in.key == "Release" && in.parent.context):
			return true
		case in.parent != nil && in.parent.key == "Release" && in.parent.parent.context:
			for _, field := range fields {
				if in.key == field {
					return true
				}
			}
		}
	}
	return false
}

// Read is a key of the values that a file asked for, whether or not it was there.
type Read struct {
	// Path is from the root of the values. It is shared, and so is the same slice for the same key.
	Path model.Path
	// Key is Path as --set writes it.
	Key string
	// Whole is set if all that lies below the key was read too.
	Whole bool
}

// Reads calls visit for each key of the values that the file asked for, in the order of asking.
func (o *Output) Reads(visit func(Read)) {
	for _, r := range o.reads {
		switch in := r.input; {
		case in.inValues:
			visit(Read{in.path, in.setKey, r.depth == readAll})
		case in.context && r.depth == readAll:
			values := in.child("Values")
			visit(Read{values.path, values.setKey, true})
		}
	}
}
