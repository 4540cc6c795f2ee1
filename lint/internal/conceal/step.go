package conceal

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/secret"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Concealer hides the secrets of one job. It is not safe for concurrent use.
type Concealer struct {
	evaluator *evaluate.Evaluator
	// declared holds the secrets of the result from which exploring has started.
	declared func() *origins
	// hasOwnRules is set if the user's rules run, which may print anything in any form.
	hasOwnRules bool
	steps       map[*evaluate.Step]*step
	results     map[resultKey]*evaluate.Result
	randomNames map[resultKey][]string
	plainBodies map[unsafe.Pointer]bool
}

// resultKey has a result's last step: results that share it share all steps.
type resultKey struct {
	last *evaluate.Step
	helm helmver.Version
}

func keyOf(r *evaluate.Result) resultKey { return resultKey{r.Steps[len(r.Steps)-1], r.Helm} }

// isNeverQuoted reports whether no rule can quote a step. No built-in one quotes a release that only stands by.
func (c *Concealer) isNeverQuoted(r *evaluate.Result, step int) bool {
	return r.StandsBy(step) && !c.hasOwnRules
}

// New returns a Concealer. base is the result from which exploring has started, or nil.
func New(evaluator *evaluate.Evaluator, base *evaluate.Result, hasOwnRules bool) *Concealer {
	c := &Concealer{
		evaluator: evaluator, hasOwnRules: hasOwnRules,
		steps: map[*evaluate.Step]*step{}, results: map[resultKey]*evaluate.Result{}, randomNames: map[resultKey][]string{},
		plainBodies: map[unsafe.Pointer]bool{},
	}
	// Most runs have no latent finding.
	c.declared = sync.OnceValue(func() *origins {
		all := newOrigins(model.Values{})
		for i := 0; base != nil && !base.Case.Concurrent && i < len(base.Case.Releases); i++ {
			if step := base.Steps[i]; step.Rendered != nil {
				o := originsOf(step.Rendered, evaluator.Parser())
				o.dropMadeUp(step.Source.Assignments)
				all.add(o)
			}
		}
		return all
	})
	return c
}

// Forget frees the twins that have been made so far.
func (c *Concealer) Forget() {
	clear(c.steps)
	clear(c.results)
	clear(c.plainBodies)
}

// step is a rendered release beside its twin with decoys.
type step struct {
	*origins
	own, twin *evaluate.Step
	decoys    map[*manifest.Object]*manifest.Object
	// leaks are the parts of the step that its twin has otherwise.
	leaks    leaks
	snippets *snippets
}

// stepAt returns the last of some steps with its twin. Those before it are what its templates can look up.
func (c *Concealer) stepAt(steps []*evaluate.Step, helm helmver.Version) (*step, error) {
	own := steps[len(steps)-1]
	if known := c.steps[own]; known != nil {
		return known, nil
	}
	s := &step{own: own, origins: c.originsOf(own)}
	var again func(*render.Rendered) (*render.Rendered, error)
	if rendered := own.Rendered; rendered != nil {
		stored, looksUp := s.Finder, slices.ContainsFunc(slices.Concat(rendered.Failed, rendered.Outputs), (*emulator.Output).LooksUp)
		for i := 0; looksUp && i < len(steps)-1; i++ {
			if steps[i].Release.Is(&own.Release) {
				earlier, err := c.stepAt(steps[:i+1], helm)
				if err != nil {
					return nil, err
				}
				stored.Texts = slices.Concat(stored.Texts, earlier.leaks.parts)
			}
		}
		if len(s.secrets) > 0 || looksUp {
			again = func(rendered *render.Rendered) (*render.Rendered, error) {
				return s.again(rendered, func(object map[string]any) map[string]any { return s.lookedUp(stored, object) })
			}
		}
	}
	var err error
	if s.twin, err = c.evaluator.Twin(own, helm, again); err != nil {
		return nil, err
	}
	s.twin.EditObjects(func(body map[string]any) (map[string]any, bool) {
		if len(s.Texts) == 0 && c.isPlain(body) {
			return body, false
		}
		return s.WithDecoys(body)
	})
	s.twin.Values = s.private.Replace(s.secrets.Replace(own.Values))
	s.decoys = twinsOf(own.Files, s.twin.Files)
	s.findLeaks()
	c.steps[own] = s
	return s, nil
}

// isPlain reports whether an object has no credential, whichever Secrets are around. Most are the same in all steps.
func (c *Concealer) isPlain(body map[string]any) bool {
	address := reflect.ValueOf(body).UnsafePointer()
	isPlain, isKnown := c.plainBodies[address]
	if !isKnown {
		_, hasSecrets := secret.Finder{}.WithDecoys(body)
		isPlain, c.plainBodies[address] = !hasSecrets, !hasSecrets
	}
	return isPlain
}

// lookedUp returns an object of the cluster with decoys, and notes its secrets, which a template may go on to quote.
func (s *step) lookedUp(stored secret.Finder, object map[string]any) map[string]any {
	decoy, _ := stored.WithDecoys(object)
	s.leaks.addTree(object, secret.Twin{Value: decoy}, nil)
	return decoy
}

func (c *Concealer) originsOf(own *evaluate.Step) *origins {
	if own.Rendered == nil {
		o := newOrigins(own.Release.Values)
		eachObject(own.Files, func(_ *timeline.File, _ manifest.Document, object *manifest.Object) {
			o.addReferences([]*manifest.Object{object})
		})
		return o
	}
	o := originsOf(own.Rendered, c.evaluator.Parser())
	// A declared secret stays one where the values that were made up switch its Secret off, or copy it.
	if len(own.Source.Assignments) > 0 {
		o.dropMadeUp(own.Source.Assignments)
		o.add(c.declared())
	}
	return o
}

func eachObject(files []timeline.File, visit func(*timeline.File, manifest.Document, *manifest.Object)) {
	for i, file := range files {
		for _, document := range file.Documents {
			for _, object := range document.Objects {
				visit(&files[i], document, object)
			}
		}
	}
}

// twinsOf pairs the objects of two renders by their place in their file or, where a file has more or fewer, by name.
func twinsOf(own, twin []timeline.File) map[*manifest.Object]*manifest.Object {
	byFile := func(files []timeline.File) map[string][]*manifest.Object {
		objects := map[string][]*manifest.Object{}
		eachObject(files, func(file *timeline.File, _ manifest.Document, o *manifest.Object) {
			objects[file.Name] = append(objects[file.Name], o)
		})
		return objects
	}
	twins, others := map[*manifest.Object]*manifest.Object{}, byFile(twin)
	for name, objects := range byFile(own) {
		for i, o := range objects {
			if len(others[name]) != len(objects) {
				i = slices.IndexFunc(others[name], func(other *manifest.Object) bool { return other.Kind == o.Kind && other.Name == o.Name })
			}
			if i >= 0 {
				twins[o] = others[name][i]
			}
		}
	}
	return twins
}

func twinIn(twins map[*manifest.Object]*manifest.Object, o *manifest.Object) secret.Twin {
	if twins[o] == nil {
		return secret.Twin{IsMissing: true}
	}
	return secret.Twin{Value: twins[o].Body}
}

func (s *step) findLeaks() {
	for _, found := range []secret.Values{s.secrets, s.private} {
		for value, decoy := range found {
			s.leaks.addScalar(value.Scalar, secret.Twin{Value: decoy})
		}
	}
	eachObject(s.own.Files, func(_ *timeline.File, _ manifest.Document, o *manifest.Object) {
		if s.decoys[o] != o {
			s.leaks.addTree(o.Body, twinIn(s.decoys, o), nil)
		}
	})
	for _, fault := range s.own.Faults {
		if twin, found := twinFault(fault, s.twin.Faults); found {
			s.leaks.addScalar(fault.Cause, secret.Twin{Value: twin.Cause})
		}
	}
}

func twinFault(fault render.Fault, twins []render.Fault) (render.Fault, bool) {
	at := slices.IndexFunc(twins, func(twin render.Fault) bool {
		return twin.Kind == fault.Kind && twin.Location == fault.Location && slices.Equal(twin.Value, fault.Value)
	})
	if at < 0 {
		return render.Fault{}, false
	}
	return twins[at], true
}

// names returns those of the step's objects. If a twin is given, it leaves out those that the twin has too.
func (s *step) names(twin *evaluate.Step) []string {
	names := map[string]bool{}
	eachObject(s.own.Files, func(_ *timeline.File, _ manifest.Document, o *manifest.Object) {
		names[o.Name], names[o.Namespace] = true, true
	})
	if twin != nil {
		eachObject(twin.Files, func(_ *timeline.File, _ manifest.Document, o *manifest.Object) {
			delete(names, o.Name)
			delete(names, o.Namespace)
		})
	}
	return slices.Sorted(maps.Keys(names))
}

// isName reports whether a field of an object names it, a Secret or a Secret's key. Those are never hidden.
func isName(path model.Path) bool {
	return len(path) == 1 && (path[0] == "apiVersion" || path[0] == "kind") ||
		len(path) == 2 && path[0] == "metadata" && (path[1] == "name" || path[1] == "namespace") || refersToSecret(path) && path[0] != "data" && path[0] != "stringData"
}
