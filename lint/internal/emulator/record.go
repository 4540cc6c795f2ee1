package emulator

import "slices"

// part is the file or the include that is being recorded. An include's record must stand alone, so it also lists
// what its file has recorded before.
type part struct {
	// tick marks what the part has recorded already.
	tick uint64
	// These are the offsets at which the part begins in each list of the file's record.
	reads, hints, branches, notes, callees int
	// dropRepeatsAt is the size of the file's record at which it is time to drop the part's repeats.
	dropRepeatsAt int
}

const toleratedRepeats = 10_000

func (m *machine) recorded() int { return len(m.reads) + len(m.hints) + len(m.branches) }

func (m *machine) beginPart() {
	m.part = part{ticks.Add(1), len(m.reads), len(m.hints), len(m.branches), len(m.output.Notes), len(m.output.callees), m.recorded() + toleratedRepeats}
	m.output.Noted = 0
}

func (m *machine) recordCallee(called *definition) {
	if !slices.Contains(m.output.callees[m.part.callees:], called) {
		m.output.callees = append(m.output.callees, called)
	}
}

// dropRepeats keeps the first of each thing that the part, or an include within it, has recorded.
func (m *machine) dropRepeats() {
	tick := ticks.Add(1)
	m.part.tick = tick
	isRepeat := func(mark *uint64) (seen bool) {
		seen, *mark = *mark == tick, tick
		return seen
	}
	m.reads = keepFirst(m.reads, m.part.reads, func(r *read, _ []read) bool { return isRepeat(&m.state(r.input).recorded[r.depth]) })
	m.branches = keepFirst(m.branches, m.part.branches, func(b **branch, _ []*branch) bool { return isRepeat(m.takenAt(*b)) })
	m.hints = keepFirst(m.hints, m.part.hints, func(hint *rawHint, kept []rawHint) bool {
		if hint.kind == Tested {
			return isRepeat(&m.state(hint.source).tested)
		}
		return slices.ContainsFunc(kept, hint.repeats)
	})
	m.output.Notes = keepFirst(m.output.Notes, m.part.notes, func(note *Note, kept []Note) bool {
		return slices.ContainsFunc(kept, func(other Note) bool { return other.Trait == note.Trait })
	})
	m.output.callees = keepFirst(m.output.callees, m.part.callees, func(d **definition, kept []*definition) bool { return slices.Contains(kept, *d) })
	m.part.dropRepeatsAt = 2*m.recorded() + toleratedRepeats
}

// keepFirst drops from the end of a list each item that repeats one of those that were kept there.
func keepFirst[T any](list []T, from int, repeats func(item *T, kept []T) bool) []T {
	kept := list[:from]
	for i := from; i < len(list); i++ {
		if !repeats(&list[i], kept[from:]) {
			kept = append(kept, list[i])
		}
	}
	return kept
}

// finishRecord moves what the file has done into its output.
func (m *machine) finishRecord() {
	m.part = part{}
	m.dropRepeats()
	m.output.reads, m.output.branches = slices.Clone(m.reads), slices.Clone(m.branches)
	m.output.Hints = slices.Grow(m.output.Hints, len(m.hints))
	for _, hint := range m.hints {
		m.output.Hints = append(m.output.Hints, hint.export())
	}
}
