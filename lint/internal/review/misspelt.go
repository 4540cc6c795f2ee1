package review

import (
	"slices"
	"strings"
	"unicode"

	"github.com/huandu/xstrings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
)

func placeOf(site outline.Site) facts.Place {
	at := site.Location()
	return facts.Place{File: at.File, Line: at.Line}
}

// checkMisspeltReads reports each key that a template reads and nothing defines, if one of the unread keys is like
// it. It returns a test for the unread keys that it has explained.
func (r *reviewer) checkMisspeltReads(unread []model.Path) func(model.Path) bool {
	var candidates []model.Path
	for _, key := range unread {
		value, _ := key.Lookup(r.prepared.Values)
		candidates = append(candidates, key)
		if entries, isMap := value.(map[string]any); isMap {
			for _, name := range model.SortedKeys(entries) {
				candidates = append(candidates, key.With(name))
			}
		}
	}
	explained := map[string]bool{}
	for _, key := range r.undefinedReads() {
		path := key.Path()
		at := slices.IndexFunc(candidates, func(candidate model.Path) bool { return areAlike(path, candidate) })
		meant, isSure := r.testedInstead(key), true
		if at >= 0 {
			meant = candidates[at]
		} else if meant == nil {
			meant = sharingStem(key, unread)
		}
		if meant == nil {
			meant, isSure = r.guessMeant(key, candidates), false
		}
		place := placeOf(firstSite(key))
		if meant == nil || r.prepared.Chart.IsForeignKey(meant) || !r.prepared.Chart.IsOwnFile(place.File) || r.prepared.Chart.IsLibraryFile(place.File) || r.hasProblem(path) {
			continue
		}
		explained[meant.Key()] = true
		r.found = append(r.found, facts.ValueProblem{Problem: "misspelt-read", Key: path.Key(), Meant: meant.Key(), Place: place, Reached: isSure && r.uses().asked[path.Key()]})
	}
	return func(key model.Path) bool { return explained[key.Key()] }
}

// undefinedReads lists the highest keys that templates read by name, and that the values lack.
func (r *reviewer) undefinedReads() []*outline.Key {
	var undefined []*outline.Key
	var search func(key *outline.Key, value any)
	search = func(key *outline.Key, value any) {
		entries, _ := value.(map[string]any)
		for _, child := range key.Sorted() {
			if inner, isSet := entries[child.Name]; child.Has(outline.Written) || child.Name == "global" {
				continue
			} else if isSet {
				search(child, inner)
			} else if len(entries) > 0 {
				undefined = append(undefined, child)
			}
		}
	}
	search(r.prepared.Chart.Outline().Values, r.prepared.Values)
	return undefined
}

// firstSite returns a place that reads a key, or one below it.
func firstSite(key *outline.Key) outline.Site {
	if len(key.Reads) > 0 {
		return key.Reads[0].Site
	}
	for _, child := range key.Sorted() {
		return firstSite(child)
	}
	return outline.Site{}
}

// testedInstead returns the text beside a key that is only ever tested, if the key is printed under that very test.
func (r *reviewer) testedInstead(key *outline.Key) model.Path {
	if !key.Has(outline.Printed) || key.Has(outline.Tested) || len(key.Reads) == 0 {
		return nil
	}
	for _, sibling := range key.Parent.Sorted() {
		isText := r.prepared.Chart.Manual().Of(sibling).Shape == manual.Text
		if isText && sibling.Uses == outline.Tested && len(sibling.Compared) == 0 && key.Reads[0].When.Needs(sibling) {
			return sibling.Path()
		}
	}
	return nil
}

// sharingStem returns the unread key beside one that is printed without a test, if its name starts alike, as
// replicaCount does for replicas.
func sharingStem(key *outline.Key, unread []model.Path) model.Path {
	var names []string
	for _, other := range unread {
		if slices.Equal(other[:len(other)-1], key.Parent.Path()) {
			names = append(names, other[len(other)-1])
		}
	}
	if name := nearestName(key.Name, names); name != "" && key.Has(outline.Printed) && !key.Has(outline.Tested|outline.Inspected) {
		return key.Parent.Path().With(name)
	}
	return nil
}

// guessMeant returns a key that a read may well have been meant for, or nil: the only unread one that has the same
// name one map deeper or higher; or, for a key that is documented nowhere, a default with the same words.
func (r *reviewer) guessMeant(key *outline.Key, unread []model.Path) model.Path {
	moved := slices.DeleteFunc(slices.Clone(unread), func(candidate model.Path) bool { return !isMoved(key.Path(), candidate) })
	if len(moved) == 1 {
		return moved[0]
	}
	if r.prepared.Chart.Manual().Offers(key) {
		return nil
	}
	var meant model.Path
	at := firstSite(key).Location()
	key.Parent.Walk(func(other *outline.Key) {
		isUsedAlike := len(other.Reads) > 0 && key.Uses&^other.Uses&^outline.Tested == 0
		// To read into a block that is not there fails, so the like block one map deeper must be meant.
		isSkipped := len(key.Children) > 0 && !key.Has(outline.Tested|outline.Inspected) && len(other.Children) > 0 && isMoved(key.Path(), other.Path())
		if isSkipped && meant == nil {
			meant = other.Path()
		}
		if meant != nil || !isUsedAlike || len(other.Path()) > len(key.Path())+2 || !haveSameWords(differing(other.Path(), key.Path())) {
			return
		}
		// A file that reads both takes the one as an older name of the other.
		readsBoth := slices.ContainsFunc(other.Reads, func(reading outline.Reading) bool { return reading.Site.Location().File == at.File })
		if _, isDefault := r.prepared.Default(other.Path()); isDefault && !readsBoth && !r.isRefusal(at) {
			meant = other.Path()
		}
	})
	return meant
}

// isRefusal reports whether a file only warns of values or refuses them, as it does with keys that are retired.
func (r *reviewer) isRefusal(at model.Location) bool {
	return strings.HasSuffix(at.File, ".txt") || slices.ContainsFunc(r.prepared.Chart.Outline().Refusals, func(refusal outline.Refusal) bool {
		place := refusal.Site.Location()
		return place.File == at.File && place.Line >= at.Line && place.Line <= at.Line+2
	})
}

// differing returns two keys without the maps that both are in, the shorter first.
func differing(a, b model.Path) (shorter, longer model.Path) {
	for min(len(a), len(b)) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) > len(b) {
		return b, a
	}
	return a, b
}

// areAlike reports whether two keys differ only in the spelling of the last name, or in how the same words are nested.
func areAlike(read, unread model.Path) bool {
	a, b := differing(read, unread)
	return haveSameWords(a, b) || len(b) == 1 && isMisspelling(a[0], b[0])
}

// isMoved reports whether two keys differ by one map more above a name that is no common word.
func isMoved(read, unread model.Path) bool {
	a, b := differing(read, unread)
	return len(b) == len(a)+1 && slices.Equal(a, b[1:]) && !isCommonName(a[0])
}

// isCommonName matches the names that stand in many maps, with another meaning in each.
func isCommonName(name string) bool { return commonName().MatchString(name) }

var commonName = lazy.Regexp(`^(enabled?|create|name|namespace|type|kind|port|host|path|url|key|image|labels|annotations|config)$`)

func haveSameWords(a, b model.Path) bool {
	return lettersOf(a) == lettersOf(b) && (slices.Equal(wordsOf(a), wordsOf(b)) || strings.EqualFold(strings.Join(a, ""), strings.Join(b, "")))
}

// lettersOf counts the letters that no ending has. Most keys differ in that, and splitting words is slow.
func lettersOf(path model.Path) (count int) {
	for _, name := range path {
		for _, letter := range name {
			if unicode.IsLetter(letter) && !strings.ContainsRune("sedSED", letter) {
				count++
			}
		}
	}
	return count
}

// wordsOf returns the sorted words of a path, without their endings.
func wordsOf(path model.Path) []string {
	var words []string
	for _, name := range path {
		for word := range strings.FieldsFuncSeq(xstrings.ToSnakeCase(name), func(r rune) bool { return r == '_' || r == '*' }) {
			// A short word has no ending, or "case" would be "ca".
			const shortestStem = 3
			if stem := strings.TrimRight(word, "sed"); len(stem) >= shortestStem {
				word = stem
			} else if len(word) > shortestStem {
				word = word[:shortestStem]
			}
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return words
}
