package emulator

import (
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// addOlderBehaviour makes the sprig functions that changed behave as they did in the requested Helm version.
func (t functionTable) addOlderBehaviour() {
	t.addMerges()
	t.wrap("int int64 add add1 sub mul div mod max min biggest", func(m *machine, a []any, inner runner) any {
		for i, argument := range a {
			if text, ok := argument.(string); ok && decimal().MatchString(text) {
				// Only zeros after the point were ever dropped; any other fraction gives 0.
				if _, fraction, _ := strings.Cut(text, "."); strings.Trim(fraction, "0") != "" || !m.has(helmver.DecimalInts) {
					a[i] = 0
				}
			}
		}
		return inner(m, a)
	})
	t.wrap("camelcase", camelcase)
	t.wrap("semverCompare", func(m *machine, a []any, _ runner) any {
		answer := m.set.library.CompareVersion(a[0].(string), a[1].(string))
		if answer.Err != nil {
			panic(answer.Err)
		}
		m.source = nil
		return answer.Holds(m.has)
	})
}

var decimal = lazy.Regexp(`^-?\d+\.\d+$`)

func camelcase(m *machine, arguments []any, inner runner) any {
	text := arguments[0].(string)
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	upperWord, innerCapital := false, false
	for _, word := range words {
		capital := strings.IndexFunc(word[1:], unicode.IsUpper) >= 0
		upper := capital && word == strings.ToUpper(word)
		upperWord, innerCapital = upperWord || upper, innerCapital || capital && !upper
	}
	if innerCapital && !m.has(helmver.CamelKeepsInnerCapitals) {
		return inner(m, []any{strings.ToLower(text)})
	}
	if upperWord && m.has(helmver.CamelKeepsUpperWords) {
		for i, word := range words {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
		return strings.Join(words, "")
	}
	return inner(m, arguments)
}

// VersionMatch says whether a version meets a constraint, under each behaviour that Helm's semver library has had.
type VersionMatch struct {
	Err error
	// newest is the answer of the newest Helm, perBound the answer without SemverPrereleaseRange,
	// and earliest the answer without SemverZeroFixed too.
	newest, perBound, earliest bool
}

// Holds answers for a Helm version. It asks has only for the traits that matter.
func (v VersionMatch) Holds(has func(helmver.Traits) bool) bool {
	switch {
	case v.earliest != v.perBound && !has(helmver.SemverZeroFixed):
		return v.earliest
	case v.perBound != v.newest && !has(helmver.SemverPrereleaseRange):
		return v.perBound
	}
	return v.newest
}

var (
	versionBound = lazy.Regexp(`[<>=!~^]*\s*[^\s,<>=!~^]+`)
	caretOnPatch = lazy.Regexp(`\^\s*v?0\.0\.(\d+)`)
)

// CompareVersion is semverCompare, and the test of a chart's kubeVersion.
func (l *Library) CompareVersion(constraint, version string) VersionMatch {
	type arguments struct{ constraint, version string }
	return l.cachedResult(arguments{constraint, version}, func() any { return compareVersion(constraint, version) }).(VersionMatch)
}

func compareVersion(constraint, version string) VersionMatch {
	constraints, err := semver.NewConstraint(constraint)
	if err != nil {
		return VersionMatch{Err: err}
	}
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return VersionMatch{Err: err}
	}
	match := VersionMatch{newest: constraints.Check(parsed)}
	match.perBound = match.newest
	if parsed.Prerelease() != "" && match.newest {
		match.perBound = meetsEachBound(constraint, parsed)
	}
	match.earliest = match.perBound
	if strings.HasPrefix(strings.TrimSpace(constraint), "*-") && parsed.Prerelease() != "" {
		match.earliest = false
	} else if patch := caretOnPatch().FindStringSubmatch(constraint); patch != nil && parsed.Major() == 0 && parsed.Minor() > 0 {
		match.earliest = match.earliest || strings.HasSuffix(parsed.String(), "."+patch[1])
	}
	return match
}

func meetsEachBound(constraint string, version *semver.Version) bool {
	for alternative := range strings.SplitSeq(constraint, "||") {
		met := true
		for _, bound := range versionBound().FindAllString(strings.Replace(alternative, " - ", " <=", 1), -1) {
			if strings.Contains(alternative, " - ") && !strings.HasPrefix(bound, "<=") {
				bound = ">=" + bound
			}
			single, err := semver.NewConstraint(strings.TrimSpace(bound))
			met = met && err == nil && single.Check(version)
		}
		if met {
			return true
		}
	}
	return false
}
