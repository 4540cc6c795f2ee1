package emulator

import (
	"slices"
	"sync"
)

// memoSize is the number of outputs that are kept for a file besides the first of each variant.
const memoSize = 12

// memo holds earlier outputs of one file.
type memo struct {
	mutex sync.Mutex
	// outputs is replaced, never changed, so it can be read without the lock.
	outputs map[memoKey][]*Output
}

type memoKey struct {
	variant string
	seed    uint64
}

type lookupRead struct {
	query Query
	hash  uint64
}

// find returns an earlier output whose reads all give the same answers now.
func (c *memo) find(m *machine) (found *Output) {
	c.mutex.Lock()
	outputs := c.outputs[memoKey{m.request.Variant, m.request.Seed}]
	c.mutex.Unlock()
	// Hashing can hit a limit; running the file then hits it too, and says so.
	defer func() {
		if recover() != nil {
			found = nil
		}
	}()
	for _, output := range outputs {
		if m.stillHolds(output) {
			return output
		}
	}
	return nil
}

func (c *memo) keep(m *machine, output *Output) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.outputs == nil {
		c.outputs = map[memoKey][]*Output{}
	}
	key := memoKey{m.request.Variant, m.request.Seed}
	kept := c.outputs[key]
	// The first stays in front: it is the one for the declared values, which most renders share.
	first := min(len(kept), 1)
	c.outputs[key] = slices.Concat(kept[:first], []*Output{output}, kept[first:min(len(kept), memoSize)])
}

func (m *machine) stillHolds(output *Output) bool {
	if !m.request.Helm.Agrees(output.helm, output.Noted) {
		return false
	}
	for _, r := range output.reads {
		if state := m.state(r.input); state.hashed[r.depth] == m.epoch {
			if state.hashes[r.depth] != r.hash {
				return false
			}
		} else if value, present := m.resolve(r.input); m.hashInput(r.input, r.depth, value, present) != r.hash {
			return false
		}
	}
	for _, l := range output.lookups {
		if m.hash(m.answer(l.query), 0) != l.hash {
			return false
		}
	}
	return true
}

func (m *machine) answer(query Query) map[string]any {
	if m.request.Lookup == nil {
		return map[string]any{}
	}
	return m.request.Lookup(query)
}
