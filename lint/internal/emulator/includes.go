package emulator

import (
	"slices"
	"sync"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// A file that reads a changed value runs again, but most of its helpers would repeat themselves. So an include is
// reused as a file is: if it is given the same, and all that it read is unchanged.

// included is the text of an include, and what it added to the record of its file.
type included struct {
	text     string
	source   *input
	helm     helmver.Version
	noted    helmver.Traits
	steps    int64
	reads    []read
	hints    []rawHint
	branches []*branch
	notes    []Note
	callees  []*definition
}

type includeKey struct {
	called   *definition
	variant  string
	argument uint64
	source   *input
}

// includeCache holds the latest results of the includes of a set. A list is replaced, never changed.
type includeCache struct {
	mutex sync.RWMutex
	known map[includeKey][]*included
}

// maxIncludes bounds the keys of a cache, since a loop can give each call another argument.
const maxIncludes = 20_000

func (c *includeCache) get(key includeKey) []*included {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	return c.known[key]
}

func (c *includeCache) add(key includeKey, result *included) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.known == nil {
		c.known = map[includeKey][]*included{}
	}
	if len(c.known) < maxIncludes {
		c.known[key] = withLatest(c.known[key], result)
	}
}

// include returns the text of a template, from an earlier call if that still holds.
func (m *machine) include(called *definition, dot any, source *input) string {
	// A loop may repeat an include a million times.
	if m.recorded() > m.part.thinAt {
		m.dropRepeats()
	}
	budget := maxArgument
	key := includeKey{called, m.request.Variant, m.hashArgument(dot, &budget), source}
	if budget < 0 || len(m.tpls) > 0 || m.trace != nil || !m.readsAreReliable() {
		return m.capture(called, dot, source)
	}
	for _, known := range m.set.includes.get(key) {
		if m.request.Helm.Agrees(known.helm, known.noted) && m.stillReads(known.reads) {
			m.replay(known)
			return known.text
		}
	}
	outer, noted, impure, steps := m.part, m.output.Noted, m.impure, m.steps
	m.beginPart()
	defer func() { m.part, m.output.Noted = outer, m.output.Noted|noted }()
	text := m.capture(called, dot, source)
	// A template may return something by writing to its argument.
	if budget = maxArgument; m.impure == impure && m.readsAreReliable() && m.hashArgument(dot, &budget) == key.argument {
		m.dropRepeats()
		out, from := m.output, m.part
		m.set.includes.add(key, &included{
			text, m.source, m.request.Helm, out.Noted, steps - m.steps, slices.Clone(m.reads[from.reads:]), slices.Clone(m.hints[from.hints:]),
			slices.Clone(m.branches[from.branches:]), slices.Clone(out.Notes[from.notes:]), slices.Clone(out.callees[from.callees:]),
		})
	}
	return text
}

func (m *machine) readsAreReliable() bool { return !m.output.Writes && !m.aliased && !m.untracked }

func (m *machine) replay(known *included) {
	m.step(int(known.steps))
	m.reads, m.hints, m.branches = append(m.reads, known.reads...), append(m.hints, known.hints...), append(m.branches, known.branches...)
	for _, note := range known.notes {
		if !m.output.Noted.Has(note.Trait) {
			m.output.Notes = append(m.output.Notes, note)
		}
	}
	for _, called := range known.callees {
		m.recordCallee(called)
	}
	m.source, m.output.Noted = known.source, m.output.Noted|known.noted
}

// maxArgument bounds the entries and items of an argument that are worth hashing.
const maxArgument = 100

// hashArgument digests a value, in which a map of the inputs counts by its place: what is read of that is recorded.
// It makes the budget negative for a value that is too large, or of another type than those of YAML.
func (m *machine) hashArgument(value any, budget *int) uint64 {
	if *budget--; *budget < 0 {
		return 0
	}
	switch value := value.(type) {
	case nil, string, bool, int, int64, float64:
		return m.hash(value, 0)
	case []any:
		hash := m.hash(value[:0], 0)
		for i := 0; i < len(value) && *budget >= 0; i++ {
			hash = mix(hash, m.hashArgument(value[i], budget))
		}
		return hash
	case chartutil.Values:
		return mix(hashOther, m.hashArgument(map[string]any(value), budget))
	case map[string]any:
		if at := m.tracked[identity(value)]; at != nil && at != readWithParent {
			return mix(hashAbsent, uint64(at.id))
		}
		if value == nil || len(value) > *budget {
			break
		}
		sum := hashMap
		for key, item := range value {
			sum += mix(hashText(key), m.hashArgument(item, budget))
		}
		return mix(hashMap, sum)
	}
	*budget = -1
	return 0
}
