// Package compare writes what a change does to the objects of a release, as a diff that a reviewer can read: without
// random values and secrets, and with what restarts, is replaced or is deleted.
package compare

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Page is the diff of one chart or stack. The zero value is ready.
type Page struct {
	bytes.Buffer
	// shown holds the changes so far. One that several value sets of a chart share is shown once.
	shown map[string]bool
}

// pair is an object before and after a change. One side may be nil.
type pair struct{ before, after *object }

// AddRelease adds what one step of a result changes. earlier is the release's step before it, or nil.
func (p *Page) AddRelease(e *evaluate.Evaluator, r *evaluate.Result, title string, earlier *evaluate.Step, index int) error {
	step, run := r.Steps[index], r.Cluster.Runs()[index]
	before, err := objectsOf(e, r, earlier)
	if err != nil {
		return err
	}
	after, renders := []*object(nil), []*render.Rendered{step.Rendered}
	if step.Release.Change != model.Removed {
		if after, err = objectsOf(e, r, step); err != nil {
			return err
		}
	}
	items := run.Items
	if earlier != nil && run.Earlier != nil {
		renders, items = append(renders, earlier.Rendered), slices.Concat(items, run.Earlier.Items)
	}
	secrets, heading := locate.SecretsOf(renders, items, nil), "## "+title+"\n"
	for _, both := range pairsOf(before, after) {
		old, current := both.masked()
		if both.before != nil && both.after != nil {
			if _, differs := manifest.FirstDifference(old, old, current); !differs {
				continue
			}
		}
		lines, err := linesOf(old, current, secrets)
		if err != nil {
			return err
		}
		shown := both.either()
		head := fmt.Sprintf("# %s %s %s\n", shown.Kind, shown.name, effect(r, run, both, old, current))
		if key := fmt.Sprint(step.Release.Key(), head, changedLines(lines)); !p.shown[key] {
			if p.shown == nil {
				p.shown = map[string]bool{}
			}
			p.WriteString(heading + head + lines)
			p.shown[key], heading = true, ""
		}
	}
	return nil
}

func (b pair) either() *object {
	if b.after != nil {
		return b.after
	}
	return b.before
}

// pairsOf matches objects by their kind, namespace and name, in the order of the new ones.
func pairsOf(before, after []*object) (pairs []pair) {
	waiting := map[objectKey][]*object{}
	for _, o := range before {
		waiting[o.key()] = append(waiting[o.key()], o)
	}
	for _, o := range after {
		both := pair{after: o}
		if same := waiting[o.key()]; len(same) > 0 {
			both.before, waiting[o.key()] = same[0], same[1:]
		}
		pairs = append(pairs, both)
	}
	for _, o := range before {
		if slices.Contains(waiting[o.key()], o) {
			pairs = append(pairs, pair{before: o})
		}
	}
	return pairs
}

// effect says what the deployer does with an object. old and current are its bodies without what is random.
func effect(r *evaluate.Result, run *timeline.Run, both pair, old, current map[string]any) string {
	itemIn := func(run *timeline.Run, o *object) *timeline.Item {
		if run == nil || o == nil {
			return nil
		}
		at := slices.IndexFunc(run.Items, func(item *timeline.Item) bool { return item.Object == o.Object })
		return append(run.Items[max(at, 0):at+1:at+1], nil)[0]
	}
	was, item := itemIn(run.Earlier, both.before), itemIn(run, both.after)
	switch {
	case both.after == nil && was != nil && was.DeletedAt != 0 && !was.IsHook():
		return "is deleted"
	case both.after == nil && was != nil && was.DeletedAt == 0:
		return "is no longer declared, and stays in the cluster"
	case both.after == nil:
		return "is no longer declared"
	case item == nil:
		return "is not applied by this " + run.Info.Action
	case both.before == nil:
		return "is created"
	case item.IsHook():
		return "is replaced, as a hook"
	}
	if at := slices.IndexFunc(r.Facts.Changes, func(c facts.Change) bool { return c.Object.ID == item.Ref().ID }); at >= 0 {
		return "must be replaced, since " + r.Facts.Changes[at].Immutable + " cannot change"
	}
	if item.Previous != nil && item.IsRecreated() && apiserver.MayRefuseUpdate(item.Previous.Object, item.Object) {
		return "is replaced"
	}
	if w := item.Workload; w != nil && !w.RunsToCompletion && item.StartsPods() && item.StrategyType() != "OnDelete" {
		a, _ := w.Template.Path.Lookup(old)
		b, _ := w.Template.Path.Lookup(current)
		if _, differs := manifest.FirstDifference(a, a, b); differs {
			return "changes, and restarts its pods"
		}
	}
	return "changes"
}

// linesOf returns the hunks between two bodies, of which one may be nil.
func linesOf(old, current map[string]any, secrets locate.Secrets) (string, error) {
	var sides [2][]string
	for i, body := range []any{hidden(old, old, nil, isSecret(old), secrets), hidden(current, old, nil, isSecret(current), secrets)} {
		text, err := yaml.Marshal(body)
		if err != nil {
			return "", err
		}
		if [2]bool{old != nil, current != nil}[i] {
			sides[i] = slices.Collect(strings.Lines(string(text)))
		}
	}
	return difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: sides[0], B: sides[1], Context: 3})
}

func changedLines(diff string) []string {
	return slices.DeleteFunc(slices.Collect(strings.Lines(diff)), func(line string) bool { return line[0] != '+' && line[0] != '-' })
}
