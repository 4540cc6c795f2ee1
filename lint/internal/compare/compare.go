// Package compare works out what a change does to the objects of a release, as a diff that a reviewer can read: without
// random values and secrets, and with what restarts, is replaced or is deleted.
package compare

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/conceal"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// Options say what a diff leaves in.
type Options struct{ ShowsSecrets, ShowsAllLines bool }

// Change is an object that comes out otherwise. One side may be nil.
type Change struct {
	before, after *side
	// lines are those of both sides, in the order of a unified diff.
	lines []diffLine
	// sites are set by [Shown.NoteSites].
	sites []string
}

// side is an object with the step that has rendered it.
type side struct {
	*conceal.Object
	step *evaluate.Step
}

// Changes lists those that the last of some steps makes to its release.
func Changes(e *evaluate.Evaluator, concealer *conceal.Concealer, steps []*evaluate.Step, helm helmver.Version, options Options) (changes []*Change, err error) {
	last := steps[len(steps)-1]
	var before, after []*side
	if at := Earlier(steps); at >= 0 {
		old, err := withoutTheChange(e, steps[at], last, helm)
		if err != nil {
			return nil, err
		}
		if before, err = sidesOf(concealer, append(steps[:at+1:at+1], old), helm); err != nil {
			return nil, err
		}
	}
	if last.Release.Change != model.Removed {
		if after, err = sidesOf(concealer, steps, helm); err != nil {
			return nil, err
		}
	}
	for _, c := range pairsOf(before, after) {
		if c.isSame() {
			continue
		}
		if c.lines = diffOf(linesOf(c.before, options), linesOf(c.after, options)); slices.ContainsFunc(c.lines, diffLine.isChange) {
			c.markRoutine()
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// withoutTheChange returns what the old chart and values would render in the place of an upgrade: with its revision, its
// lookups and its random draws. Whatever any upgrade would alter is then no part of the diff.
func withoutTheChange(e *evaluate.Evaluator, old, upgrade *evaluate.Step, helm helmver.Version) (*evaluate.Step, error) {
	if upgrade.Rendered == nil || upgrade.Release.Change == model.Removed {
		return old, nil
	}
	twin, err := e.Twin(old, helm, func(rendered *render.Rendered) (*render.Rendered, error) {
		request := upgrade.Rendered.Request
		request.ReadsUnknown = rendered.Request.ReadsUnknown
		return e.RenderAsTrusted(rendered.Prepared, request, helm)
	})
	// Some charts refuse an upgrade that lacks a password.
	if err != nil || len(twin.Faults) > 0 {
		return old, err
	}
	return twin, nil
}

// Earlier returns the index of the step from which the last one upgrades, or -1.
func Earlier(steps []*evaluate.Step) int {
	last := len(steps) - 1
	return slices.IndexFunc(steps[:last], func(other *evaluate.Step) bool { return other.Release.Is(&steps[last].Release) })
}

func sidesOf(concealer *conceal.Concealer, steps []*evaluate.Step, helm helmver.Version) ([]*side, error) {
	objects, err := concealer.Objects(steps, helm)
	sides := make([]*side, len(objects))
	for i, o := range objects {
		sides[i] = &side{o, steps[len(steps)-1]}
	}
	return sides, err
}

// isSame reports whether both sides have the very same text, which parses to one object.
func (c *Change) isSame() bool {
	return c.before != nil && c.after != nil && c.before.Object.Object == c.after.Object.Object
}

func (c *Change) either() *side { return cmp.Or(c.after, c.before) }

// Object names what changes.
func (c *Change) Object() model.Object {
	s := c.either()
	return model.Object{Kind: s.Kind, Namespace: s.Namespace, Name: s.ShownName}
}

type objectKey struct{ group, kind, namespace, name string }

func (s *side) key() objectKey {
	key := objectKey{s.Group, s.Kind, cmp.Or(s.Namespace, s.step.Release.Namespace), s.ShownName}
	// Kubernetes has moved some of its own kinds from one group to another.
	if s.BuiltIn() {
		key.group = ""
	}
	return key
}

// pairsOf matches objects by their kind, namespace and name, in the order of the new ones.
func pairsOf(before, after []*side) (pairs []*Change) {
	waiting := map[objectKey][]*side{}
	for _, s := range before {
		waiting[s.key()] = append(waiting[s.key()], s)
	}
	for _, s := range after {
		both := &Change{after: s}
		if same := waiting[s.key()]; len(same) > 0 {
			both.before, waiting[s.key()] = same[0], same[1:]
		}
		pairs = append(pairs, both)
	}
	for _, s := range before {
		if slices.Contains(waiting[s.key()], s) {
			pairs = append(pairs, &Change{before: s})
		}
	}
	return pairs
}
