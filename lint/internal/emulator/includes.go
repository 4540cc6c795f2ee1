package emulator

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/reuse"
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

// A loop can give each call another argument. So these bound the keys of a cache, and the texts in all caches of a library.
const (
	maxIncludes      = 20_000
	maxIncludedBytes = 32 << 20
)

// argumentMap is a map that a template has made and given to an include that is still running.
type argumentMap struct {
	identity  unsafe.Pointer
	isWritten bool
}

func (c *includeCache) get(key includeKey) []*included {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	return c.known[key]
}

func (c *includeCache) add(key includeKey, result *included, bytes *atomic.Int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.known == nil {
		c.known = map[includeKey][]*included{}
	}
	if len(c.known) < maxIncludes && bytes.Load() < maxIncludedBytes {
		kept := withLatest(c.known[key], result)
		bytes.Add(sizeOf(kept) - sizeOf(c.known[key]))
		c.known[key] = kept
	}
}

func sizeOf(results []*included) (size int64) {
	for _, result := range results {
		size += int64(len(result.text))
	}
	return size
}

// include returns the text of a template, from an earlier call if that still holds.
func (m *machine) include(called *definition, dot any, source *input) string {
	// A loop may repeat an include a million times.
	if m.recorded() > m.part.dropRepeatsAt {
		m.dropRepeats()
	}
	budget, outerMaps := maxArgument, len(m.argumentMaps)
	defer func() { m.argumentMaps = m.argumentMaps[:outerMaps] }()
	key := includeKey{called, m.request.Variant, m.hashArgument(dot, &budget), source}
	if budget < 0 || reuse.IsOff() || len(m.tpls) > 0 || m.trace != nil || m.set.library.realRandom || !m.readsAreReliable() {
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
	isWritten := slices.ContainsFunc(m.argumentMaps[outerMaps:], func(given argumentMap) bool { return given.isWritten })
	if m.impure == impure && m.readsAreReliable() && !isWritten {
		m.dropRepeats()
		out, from := m.output, m.part
		m.set.includes.add(key, &included{
			text: text, source: m.source, helm: m.request.Helm, noted: out.Noted, steps: steps - m.steps,
			reads: slices.Clone(m.reads[from.reads:]), hints: slices.Clone(m.hints[from.hints:]), branches: slices.Clone(m.branches[from.branches:]),
			notes: slices.Clone(out.Notes[from.notes:]), callees: slices.Clone(out.callees[from.callees:]),
		}, &m.set.library.includedBytes)
	}
	return text
}

func (m *machine) recordArgumentWrite(entries map[string]any) {
	for i := range m.argumentMaps {
		if m.argumentMaps[i].identity == identity(entries) {
			m.argumentMaps[i].isWritten = true
		}
	}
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
// Other maps are added to m.argumentMaps. It makes the budget negative for a value that is too large, or of a type that YAML lacks.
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
		m.argumentMaps = append(m.argumentMaps, argumentMap{identity: identity(value)})
		sum := hashMap
		for key, item := range value {
			sum += mix(hashText(key), m.hashArgument(item, budget))
		}
		return mix(hashMap, sum)
	}
	*budget = -1
	return 0
}
