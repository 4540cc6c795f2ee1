package compare

import (
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// diffLine is a line of one side or of both.
type diffLine struct {
	line
	// sign is '-', '+' or ' '.
	sign byte
	// routine says what a changed line only carries, if it is one that no reviewer needs to read.
	routine string
	// isRepeat is set for a changed line that was shown under other values.
	isRepeat bool
}

func (l diffLine) isChange() bool { return l.sign != ' ' }

func diffOf(before, after []line) (lines []diffLine) {
	identities := func(lines []line) []string {
		texts := make([]string, len(lines))
		for i, l := range lines {
			texts[i] = l.identity()
		}
		return texts
	}
	add := func(sign byte, some []line) {
		for _, l := range some {
			lines = append(lines, diffLine{line: l, sign: sign})
		}
	}
	for _, operation := range difflib.NewMatcher(identities(before), identities(after)).GetOpCodes() {
		if operation.Tag == 'e' {
			add(' ', after[operation.J1:operation.J2])
		} else {
			add('-', before[operation.I1:operation.I2])
			add('+', after[operation.J1:operation.J2])
		}
	}
	return lines
}

// What a routine line carries.
const (
	checksum     = "checksum"
	versionLabel = "version label"
)

var (
	hexDigest = lazy.Regexp(`^(sha256:)?([0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{63,64})$`)
	// versionLabels are those that Helm's and Kubernetes' conventions give a version.
	versionLabels = []string{"helm.sh/chart", "app.kubernetes.io/version"}
)

// markRoutine finds the labels and annotations that change only in a chart's version, or from one checksum to another.
func (c *Change) markRoutine() {
	removed := map[string]int{}
	for i, l := range c.lines {
		depth := len(l.path)
		if depth < 3 || l.path[depth-3] != "metadata" || l.path[depth-2] != "labels" && l.path[depth-2] != "annotations" {
			continue
		}
		if l.sign == '-' {
			removed[l.place] = i
		} else if at, wasThere := removed[l.place]; wasThere && l.sign == '+' {
			routine := c.routineOf(c.before.Get(c.lines[at].path...).Text(), c.after.Get(l.path...).Text(), l.path[depth-1])
			c.lines[at].routine, c.lines[i].routine = routine, routine
		}
	}
}

func (c *Change) routineOf(old, current, key string) string {
	switch {
	case strings.Contains(old+current, "\n"):
		return ""
	case hexDigest().MatchString(old) && hexDigest().MatchString(current) && !slices.Contains(versionLabels, key):
		return checksum
	case slices.Contains(versionLabels, key), c.before.withoutVersions(old) == c.after.withoutVersions(current):
		return versionLabel
	}
	return ""
}

// withoutVersions replaces the versions of the side's chart and subcharts in a text.
func (s *side) withoutVersions(text string) string {
	if s.step.Source.Loaded.Chart == nil {
		return text
	}
	for _, version := range s.step.Source.Loaded.Versions() {
		// A label cannot hold a plus sign.
		text = strings.NewReplacer(version, gap, strings.ReplaceAll(version, "+", "_"), gap).Replace(text)
	}
	return text
}

// context is the number of unchanged lines around a change.
const context = 3

// hunks returns the changes with their context, each under the field that it begins at.
func (c *Change) hunks(showsAll bool) (text string, routine int) {
	var lines []diffLine
	for _, l := range c.lines {
		isRoutine := l.routine != "" && !showsAll
		if isRoutine {
			routine++
		}
		if isRoutine && l.sign == '+' {
			l.sign = ' '
		}
		if !isRoutine || l.sign == ' ' {
			lines = append(lines, l)
		}
	}
	isShown, isNew := make([]bool, len(lines)), newMasks(lines)
	for i, l := range lines {
		for j := max(i-context, 0); l.isChange() && !l.isRepeat && j <= min(i+context, len(lines)-1); j++ {
			isShown[j] = true
		}
	}
	var out strings.Builder
	for i, l := range lines {
		if !isShown[i] {
			continue
		}
		if (i == 0 || !isShown[i-1]) && c.before != nil && c.after != nil {
			out.WriteString("@@ " + lines[i+slices.IndexFunc(lines[i:], diffLine.isChange)].place + " @@\n")
		}
		out.WriteString(string(l.sign) + l.shown(func(m mask) bool { return l.sign == '+' && isNew(l.line, m) }) + "\n")
	}
	return out.String(), routine
}

// newMasks returns a test for the masks that stand where the old side has the same word for another text.
func newMasks(lines []diffLine) func(line, mask) bool {
	type place struct{ field, word string }
	ids := map[place][]string{}
	for _, l := range lines {
		for _, m := range l.masks {
			if l.sign == '-' {
				ids[place{l.place, m.word}] = append(ids[place{l.place, m.word}], m.id)
			}
		}
	}
	return func(l line, m mask) bool {
		old := ids[place{l.place, m.word}]
		return len(old) > 0 && !slices.Contains(old, m.id)
	}
}
