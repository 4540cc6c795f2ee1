package compare

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Describe words some changes of a result's step, with what a reviewer must know first.
func Describe(r *evaluate.Result, index int, changes []*Change, options Options) (objects []model.ComparedObject) {
	for _, c := range changes {
		o := model.ComparedObject{Object: c.Object(), Sites: c.sites}
		o.Effect, o.Description, o.Cause = c.effect(r, r.Cluster.Runs()[index])
		o.Description += afterComma(o.Cause)
		// A version label is no routine where it cannot change.
		o.Diff, o.RoutineLines = c.hunks(options.ShowsAllLines || o.Effect == model.Immutable)
		objects = append(objects, o)
	}
	// A CRD's schema is long, and seldom read.
	isLong := map[string]int{"CustomResourceDefinition": 1}
	slices.SortStableFunc(objects, func(a, b model.ComparedObject) int {
		return cmp.Or(isLong[a.Kind]-isLong[b.Kind], slices.Index(model.Effects, a.Effect)-slices.Index(model.Effects, b.Effect))
	})
	return objects
}

func (s *side) itemIn(run *timeline.Run) *timeline.Item {
	if run == nil || s == nil {
		return nil
	}
	// The old side has been rendered again, and may have drawn another name.
	for _, isSame := range []func(*timeline.Item) bool{
		func(item *timeline.Item) bool { return item.Object == s.Object.Object },
		func(item *timeline.Item) bool {
			return item.Kind == s.Kind && item.Name == s.Name && item.Object.Namespace == s.Namespace
		},
		func(item *timeline.Item) bool {
			return item.Kind == s.Kind && item.File.Name == s.File.Name && s.Name != s.ShownName
		},
	} {
		if at := slices.IndexFunc(run.Items, isSame); at >= 0 {
			return run.Items[at]
		}
	}
	return nil
}

// effect says what the deployer does with the object, and why if that needs saying.
func (c *Change) effect(r *evaluate.Result, run *timeline.Run) (effect model.Effect, description, cause string) {
	was, item := c.before.itemIn(run.Earlier), c.after.itemIn(run)
	switch {
	case c.after == nil && was != nil && was.DeletedAt != 0 && !was.IsHook():
		return model.Deleted, "is deleted", ""
	case c.after == nil && was != nil && was.DeletedAt == 0:
		return model.Orphaned, "is no longer declared, and stays in the cluster", ""
	case c.after == nil:
		return model.Unapplied, "is no longer declared", ""
	case item == nil:
		return model.Unapplied, "is not applied by this " + run.Info.Action, ""
	case c.before == nil:
		return model.Created, "is created", ""
	case item.IsHook():
		return model.Hook, "is replaced, as a hook", ""
	}
	if at := slices.IndexFunc(r.Facts.Changes, func(change facts.Change) bool { return change.Object.ID == item.Ref().ID }); at >= 0 {
		return model.Immutable, "must be replaced", "since " + r.Facts.Changes[at].Immutable + " cannot change"
	}
	if item.Previous != nil && item.IsRecreated() && apiserver.MayRefuseUpdate(item.Previous.Object, item.Object) {
		return model.Replaced, "is replaced", ""
	}
	if w := item.Workload; w != nil && !w.RunsToCompletion && item.StartsPods() && item.StrategyType() != "OnDelete" {
		old, current := c.before.Get(w.Template.Path...).Value, item.Get(w.Template.Path...).Value
		if was != nil {
			old = was.Get(w.Template.Path...).Value
		}
		if _, differs := manifest.FirstDifference(old, old, current); differs {
			return model.Restarted, "changes, and restarts its pods", c.routineCause(w.Template.Path)
		}
	}
	return model.Changed, "changes", ""
}

// routineCause says why pods restart, if no line that is shown does.
func (c *Change) routineCause(template model.Path) string {
	cause := "as at any upgrade"
	for _, l := range c.lines {
		if _, isBelow := l.path.Below(template); !isBelow || !l.isChange() {
			continue
		}
		if l.routine == "" {
			return ""
		}
		if cause != "for a new "+checksum {
			cause = "for a new " + l.routine
		}
	}
	return cause
}
