package emulator

import (
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
)

var hashSeed = maphash.MakeSeed()

// Distinct starting points, so that values of different types differ.
const (
	hashAbsent uint64 = iota + 1
	hashNull
	hashFalse
	hashTrue
	hashFloat
	hashInt
	hashInt64
	hashList
	hashMap
	hashOther
)

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return (high ^ low) + bits.RotateLeft64(a, 29) + b
}

func hashText(text string) uint64 { return maphash.String(hashSeed, text) }

func (m *machine) hashInput(in *input, depth depth, value any, present bool) uint64 {
	state := m.state(in)
	if state.hashed[depth] == m.writeTick {
		return state.hashes[depth]
	}
	var hash uint64
	switch entries, isMap := asMap(value); {
	case !present:
		hash = hashAbsent
	case isMap && depth == readValue:
		hash = hashMap
	case isMap && depth == readKeys:
		hash = hashMap
		for key := range entries {
			if !in.context || key != "Template" {
				hash += hashText(key)
			}
		}
	default:
		hash = m.hash(value, 0)
	}
	state.hashes[depth], state.hashed[depth] = hash, m.writeTick
	return hash
}

// hash digests all of a value.
func (m *machine) hash(value any, nesting int) uint64 {
	if nesting > maxNesting {
		m.exceedNesting()
	}
	switch value := value.(type) {
	case string:
		return hashText(value)
	case nil:
		return hashNull
	case bool:
		if value {
			return hashTrue
		}
		return hashFalse
	case float64:
		return mix(hashFloat, math.Float64bits(value))
	case int:
		return mix(hashInt, uint64(value))
	case int64:
		return mix(hashInt64, uint64(value))
	case []any:
		m.step(len(value))
		hash := hashList
		if value == nil {
			hash = mix(hash, hashNull)
		}
		for _, item := range value {
			hash = mix(hash, m.hash(item, nesting+1))
		}
		return hash
	}
	if entries, ok := asMap(value); ok {
		return m.hashEntries(entries, nesting)
	}
	return mix(hashOther, hashText(fmt.Sprintf("%T %v", value, value)))
}

func (m *machine) hashEntries(entries map[string]any, nesting int) uint64 {
	if entries == nil {
		return mix(hashMap, hashNull)
	}
	m.step(len(entries))
	at := m.tracked[identity(entries)]
	context := at != nil && at.context
	sum := hashMap
	for key, item := range entries {
		if context && (key == "Chart" || key == "Files" || key == "Capabilities" || key == "Template") {
			continue
		}
		sum += mix(hashText(key), m.hash(item, nesting+1))
	}
	return mix(hashMap, sum)
}
