package model

import (
	"maps"
)

// HelmFlag is a switch of `helm install` or `helm upgrade`, by its name in camel case.
type HelmFlag string

// HelmFlags says which switches are given, and whether each is on.
type HelmFlags map[HelmFlag]bool

// ValueReuse says what an upgrade takes over from the values of the release's last revision.
type ValueReuse string

// The ways of reusing values.
const (
	// ReusesUnlessGiven is Helm's default: an upgrade without any values gets those that the last one was given.
	ReusesUnlessGiven ValueReuse = ""
	ResetsValues      ValueReuse = "reset"
	// ReusesAll takes the last chart's defaults too, in place of those of the new one.
	ReusesAll ValueReuse = "all"
	// ReusesGiven lays what the last revision was given over the new chart's defaults.
	ReusesGiven ValueReuse = "given"
)

// helmFlags is in the order in which the switches take effect, so that a later one wins.
var helmFlags = []struct {
	flag HelmFlag
	set  func(m *Method, on bool)
}{
	{"resetThenReuseValues", func(m *Method, on bool) { choose(&m.Reuse, ReusesGiven, on) }},
	{"reuseValues", func(m *Method, on bool) { choose(&m.Reuse, ReusesAll, on) }},
	{"resetValues", func(m *Method, on bool) { choose(&m.Reuse, ResetsValues, on) }},
	{"force", func(m *Method, on bool) { m.Forces = on }},
	{"atomic", func(m *Method, on bool) {
		if m.RollsBack = on; on && m.Wait == WaitFalse {
			m.Wait = WaitTrue
		}
	}},
	{"takeOwnership", func(m *Method, on bool) { m.TakesOwnership = on }},
	{"noHooks", func(m *Method, on bool) { m.SkipsHooks = on }},
	{"skipCrds", func(m *Method, on bool) { choose(&m.CRDs, SkipCRDs, on) }},
	{"createNamespace", func(m *Method, on bool) { m.CreatesNamespace = on }},
	{"forceConflicts", func(m *Method, on bool) { m.ForcesConflicts = on }},
	{"serverSide", func(m *Method, on bool) { choose(&m.Apply, ClientSide, !on) }},
	{"skipSchemaValidation", func(m *Method, on bool) { m.SkipsSchema = on }},
}

// choose sets a field to a choice or, if that is taken back, to its default.
func choose[T comparable](field *T, choice T, isChosen bool) {
	var standard T
	if isChosen {
		*field = choice
	} else if *field == choice {
		*field = standard
	}
}

// HelmFlagNames returns each flag by the names that it has: its own, and that of Helm 4 or of helmfile.
func HelmFlagNames() map[string]HelmFlag {
	names := map[string]HelmFlag{"forceReplace": "force", "rollbackOnFailure": "atomic", "skipCRDs": "skipCrds"}
	for _, known := range helmFlags {
		names[string(known.flag)] = known.flag
	}
	return names
}

// With returns the method of a command that has some more flags. Of several sets of them, the last wins.
func (m Method) With(sets ...HelmFlags) Method {
	given := HelmFlags{}
	for _, set := range sets {
		maps.Copy(given, set)
	}
	for _, known := range helmFlags {
		if on, isGiven := given[known.flag]; isGiven {
			known.set(&m, on)
		}
	}
	return m
}
