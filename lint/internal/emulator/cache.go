package emulator

import (
	"slices"
	"sync"
)

// cacheSize is the number of outputs that are kept for a file besides the first of each variant.
const cacheSize = 12

// outputCache holds earlier outputs of one file.
type outputCache struct {
	mutex sync.Mutex
	// outputs is replaced, never changed, so it can be read without the lock.
	outputs map[cacheKey][]*Output
}

type cacheKey struct {
	variant string
	seed    uint64
}

type lookupRead struct {
	query Query
	hash  uint64
}

// find returns an earlier output whose reads all give the same answers now.
func (c *outputCache) find(m *machine) (found *Output) {
	c.mutex.Lock()
	outputs := c.outputs[cacheKey{m.request.Variant, m.request.Seed}]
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
		c.outputs = map[cacheKey][]*Output{}
	}
	key := cacheKey{m.request.Variant, m.request.Seed}
	kept := c.outputs[key]
	// The first stays in front: it is the one for the declared values, which most renders share.
	first := min(len(kept), 1)
	c.outputs[key] = slices.Concat(kept[:first], []*Output{output}, kept[first:min(len(kept), cacheSize)])
}

func (m *machine) canReuse(output *Output) bool {
	if !m.request.Helm.Agrees(output.helm, output.Noted) {
		return false
	}
	for _, r := range output.reads {
		if state := m.state(r.input); state.hashed[r.depth] == m.writeTick {
			if state.hashes[r.depth] != r.hash {
				return false
			}
		} else if value, present := m.resolve(r.input); m.hashInput(r.input, r.depth, value, present) != r.hash {
			return false
		}
	}
	for _, l := range output.lookups {
		if m.hash(m.lookup(l.query), 0) != l.hash {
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
