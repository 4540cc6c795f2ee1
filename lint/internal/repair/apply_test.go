package repair

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestAnEditChangesItsSpanAloneInEveryFormOfAFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("ab é𝄞\n")
	someText := func(most int) []rune {
		text := make([]rune, random.IntN(most))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return text
	}
	windows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for range 300 {
		before, old, after, added := "x\n"+string(someText(20)), string(someText(6)), string(someText(20)), string(someText(6))
		source := NewSource(model.File{Data: []byte(before + old + after)})
		edit := Span{source, len(before), len(before + old)}.becomes(added).Resolved()
		for _, saved := range []func(string) string{strings.Clone, windows, testfiles.UTF16, func(text string) string { return "\ufeff" + text }} {
			edited, err := Apply([]byte(saved(before+old+after)), []model.TextEdit{edit})
			testfiles.Must(t, err)
			testfiles.Equal(t, saved(before+added+after), string(edited))
		}
	}
}

func TestEditsThatDoNotFitAreRefused(t *testing.T) {
	first := model.TextEdit{File: "a", Line: 1, Column: 1, EndLine: 1, EndColumn: 3}
	for _, other := range []model.TextEdit{first, {File: "a", Line: 1, Column: 4, EndLine: 1, EndColumn: 9}, {File: "a", Line: 5, Column: 1, EndLine: 5, EndColumn: 1}} {
		_, err := Apply([]byte("abcd\nefgh\n"), []model.TextEdit{first, other})
		testfiles.WantError(t, err, "does not fit")
	}
}

func TestADiffOfPrivateLinesShowsOnlyTheirKeys(t *testing.T) {
	diff := Diff("a", []byte("user: me\npasword: hunter2\n"), []byte("user: me\npassword: hunter2\n"), true)
	testfiles.Equal(t, "--- a/a\n+++ b/a\n@@ -2,1 +2,1 @@\n-pasword: [redacted]\n+password: [redacted]\n", diff)
}
