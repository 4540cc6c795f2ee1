package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// isInjectionSwitch reports whether a label or an annotation turns a sidecar injector on or off. Each injector
// has a key of its own, so this goes by the word. Vault's agent-inject-* keys only configure an agent that
// agent-inject has asked for, and their values may be templates of secrets.
func isInjectionSwitch(key string) bool {
	return key == "dapr.io/enabled" || strings.Contains(key, "inject") && !strings.Contains(key, "agent-inject-")
}

// injectionMarks returns the labels and annotations by which pods ask for a sidecar, or say how it is to run.
func injectionMarks(w *manifest.Workload) []facts.InjectionMark {
	var marks []facts.InjectionMark
	for _, section := range []string{"annotations", "labels"} {
		entries := w.Template.Get("metadata", section)
		for _, key := range entries.Keys() {
			if isInjectionSwitch(key) || strings.Contains(key, "sidecar") || strings.Contains(key, "pre-populate") {
				marks = append(marks, facts.InjectionMark{Path: entries.Get(key).Path, Key: key, Value: entries.Get(key).Text()})
			}
		}
	}
	return marks
}

// asksForSidecar reports whether a workload's pods switch some injector on. Any value but a plain "no" counts,
// since some injectors take the name of a configuration.
func asksForSidecar(w *manifest.Workload) bool {
	return slices.ContainsFunc(injectionMarks(w), func(mark facts.InjectionMark) bool {
		return isInjectionSwitch(mark.Key) && !slices.Contains([]string{"false", "disabled", "no", "off"}, strings.ToLower(mark.Value))
	})
}
