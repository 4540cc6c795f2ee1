package cluster

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// effect is a request by which a hook's script changes the cluster.
type effect struct {
	Request
	hook *timeline.Item
	at   timeline.Moment
	// certain is false if the hook may succeed without it.
	certain bool
}

// Execute runs a hook's containers, and takes each of their requests to succeed.
func (s *State) Execute(hook *timeline.Item) {
	for i := range hook.Workload.Containers {
		for _, call := range s.Process(hook, i).Calls {
			for _, request := range call.Requests {
				if slices.Contains([]string{"create", "apply", "replace", "patch", "delete", "label", "scale"}, request.Command) {
					s.perform(effect{Request: s.Resolve(hook, request), hook: hook, at: s.Tick(), certain: call.Certain})
				}
			}
		}
	}
}

func (s *State) perform(e effect) {
	s.effects = append(s.effects, e)
	// A workload replaces a pod that is deleted.
	if e.Command != "delete" || !e.certain || e.Key.Kind == "Pod" {
		return
	}
	subjects, _ := s.Subjects(e.Request)
	for _, item := range subjects {
		if item.IsLiveAt(e.at) && item != e.hook {
			s.Delete(timeline.Deletion{Item: item, Run: e.hook.Run, At: e.at, Cause: timeline.Scripted, By: e.hook, Awaited: e.Waits})
		}
	}
}

// MayHave reports whether a hook may have run one of some kubectl commands on an object, between two moments.
func (s *State) MayHave(key timeline.ObjectKey, from, to timeline.Moment, commands ...string) bool {
	return slices.ContainsFunc(s.effects, func(e effect) bool {
		return from < e.at && e.at < to && slices.Contains(commands, e.Command) && e.MayConcern(key)
	})
}

// Creates reports whether a hook's script is sure to run `kubectl create`.
func (s *State) Creates(hook *timeline.Item) bool {
	return slices.ContainsFunc(s.effects, func(e effect) bool { return e.hook == hook && e.Command == "create" && e.certain })
}

// mayHaveStopped reports whether a hook may have taken a workload's pods away before a moment.
func (s *State) mayHaveStopped(workload *timeline.Item, when timeline.Moment) bool {
	return s.MayHave(workload.Key(), workload.AppliedAt, when, "scale", "patch", "delete")
}

// Maker returns the hook whose script has made an object that still exists at a moment, or nil.
func (s *State) Maker(key timeline.ObjectKey, when timeline.Moment) *timeline.Item {
	for _, e := range slices.Backward(s.effects) {
		if e.at < when && e.certain && e.Key == key && (e.Command == "create" || e.Command == "apply") && !s.MayHave(key, e.at, when, "delete") {
			return e.hook
		}
	}
	return nil
}

// NamespaceLabels returns the labels that a namespace is known to have just before a moment, and the Namespace or the
// hook that last set any.
func (s *State) NamespaceLabels(name string, when timeline.Moment) (set labels.Set, setter *timeline.Item) {
	key := timeline.BuiltInKey("Namespace", "", name)
	set = labels.Set{"kubernetes.io/metadata.name": name}
	if setter = s.LiveAt(key, when); setter != nil {
		maps.Copy(set, setter.Labels)
	}
	for _, e := range s.effects {
		if e.at >= when || e.Command != "label" || !e.MayConcern(key) {
			continue
		}
		for label, value := range e.Labels {
			if delete(set, label); e.certain && e.Key == key && value != "" && script.IsKnown(label+value) {
				set[label], setter = value, e.hook
			}
		}
	}
	return set, setter
}
