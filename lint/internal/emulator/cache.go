package emulator

import (
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// cacheSize is the number of outputs that are kept for a file besides the first of each variant.
const cacheSize = 12

// outputCache holds earlier outputs of one file, whichever subcharts were enabled.
type outputCache struct {
	mutex sync.Mutex
	// outputs holds a list for each variant. A list is replaced, never changed, so it can be read without the lock.
	outputs map[string][]*Output
}

type lookupRead struct {
	query Query
	hash  uint64
}

// find returns an earlier output whose reads all give the same answers now.
func (c *outputCache) find(m *machine) (found *Output) {
	c.mutex.Lock()
	outputs := c.outputs[m.request.Variant]
	c.mutex.Unlock()
	// Hashing can hit a limit; running the file then hits it too, and says so.
	defer func() {
		if recover() != nil {
			found = nil
		}
	}()
	for _, output := range outputs {
		if m.canReuse(output) {
			return output
		}
	}
	return nil
}

func (c *outputCache) add(m *machine, output *Output) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.outputs == nil {
		c.outputs = map[string][]*Output{}
	}
	c.outputs[m.request.Variant] = withLatest(c.outputs[m.request.Variant], output)
}

// withLatest returns a new list with a result near its front.
func withLatest[T any](kept []*T, latest *T) []*T {
	// The first stays in front: it is the one for the declared values, which most renders share.
	first := min(len(kept), 1)
	return slices.Concat(kept[:first], []*T{latest}, kept[first:min(len(kept), cacheSize)])
}

func (m *machine) canReuse(output *Output) bool {
	if !m.request.Helm.Agrees(output.helm, output.Noted) || output.Random && output.seed != m.request.Seed || !output.HoldsWith(m.request.CustomAPIs) {
		return false
	}
	return m.stillReads(output.reads) && output.holdsIn(m.set) && !slices.ContainsFunc(output.lookups, func(l lookupRead) bool { return m.hash(m.lookup(l.query), 0) != l.hash })
}

// holdsIn reports whether the file would run the same templates in a set with other subcharts.
// A file that has noted ChartIsMap may have read .Chart.Dependencies, which lists the enabled ones.
func (o *Output) holdsIn(set *Set) bool {
	if o.set == set || o.alsoIn.Load() == set {
		return true
	}
	if o.definesItself || o.Noted.Has(helmver.ChartIsMap) || slices.ContainsFunc(o.callees, func(called *definition) bool {
		now := set.named[called.name]
		return now == nil || now.body != called.body || now.file.name != called.file.name
	}) {
		return false
	}
	o.alsoIn.Store(set)
	return true
}

// stillReads reports whether some reads give the same answers now.
func (m *machine) stillReads(reads []read) bool {
	for _, r := range reads {
		if state := m.state(r.input); state.hashed[r.depth] == m.writeTick {
			if state.hashes[r.depth] != r.hash {
				return false
			}
		} else if value, present := m.resolve(r.input); m.hashInput(r.input, r.depth, value, present) != r.hash {
			return false
		}
	}
	return true
}

func (m *machine) lookup(query Query) map[string]any {
	if m.request.Lookup == nil {
		return map[string]any{}
	}
	return m.request.Lookup(query)
}

// HoldsWith reports whether the file would learn the same of .Capabilities.APIVersions with other CustomAPIs.
func (o *Output) HoldsWith(customAPIs []string) bool {
	return AnswerAlike(o.customAPIs, customAPIs, o.askedAPIs, o.readsAllAPIs)
}

// AnswerAlike reports whether two lists of CustomAPIs tell the same to templates that ask for some APIs, or read them all.
func AnswerAlike(a, b, asked []string, readsAll bool) bool {
	if readsAll {
		return slices.Equal(a, b)
	}
	return !slices.ContainsFunc(asked, func(api string) bool { return slices.Contains(a, api) != slices.Contains(b, api) })
}
