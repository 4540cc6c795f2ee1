package values

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

var awkwardTexts = []string{"a", "example.com/b", "true", "007", "a,b", `a\b`, "{x}", "x=y", "two\nlines", "*", "a[0]"}

func randomValue(random *rand.Rand, depth int) any {
	switch random.IntN(3 + 2*min(depth, 1)) {
	case 0:
		return awkwardTexts[random.IntN(len(awkwardTexts))]
	case 1:
		return []any{true, false, int64(0), int64(8080), 0.5, ""}[random.IntN(6)]
	case 2:
		return "plain"
	case 3:
		items := []any{}
		for range random.IntN(3) {
			items = append(items, randomValue(random, depth-1))
		}
		return items
	}
	entries := map[string]any{}
	for range random.IntN(3) {
		entries[awkwardTexts[random.IntN(4)]] = randomValue(random, depth-1)
	}
	return entries
}

func TestHelmReadsArgumentsAsTheValuesThatWereTried(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var assignments []Assignment
		tried, read := map[string]any{}, map[string]any{}
		for range 1 + random.IntN(3) {
			path := model.Path{awkwardTexts[random.IntN(2)], awkwardTexts[random.IntN(2)]}[:1+random.IntN(2)]
			assignments = append(assignments, Assignment{Path: path, Value: randomValue(random, 2)})
			tried = assignments[len(assignments)-1].Apply(tried)
		}
		set, setJSON := Arguments(assignments)
		for _, argument := range setJSON {
			testfiles.Must(t, strvals.ParseJSON(argument, read))
		}
		for _, argument := range set {
			testfiles.Must(t, strvals.ParseInto(argument, read))
		}
		want, _ := json.Marshal(tried)
		if got, _ := json.Marshal(read); string(got) != string(want) {
			t.Fatalf("%q and %q give %s, want %s", set, setJSON, got, want)
		}
	}
}

func TestApplyLeavesTheTreeAlone(t *testing.T) {
	tree := map[string]any{"a": map[string]any{"list": []any{"x"}}}
	changed := Assignment{Path: model.Path{"a", "list", "0"}, Value: "y"}.Apply(tree)
	testfiles.Equal(t, map[string]any{"a": map[string]any{"list": []any{"x"}}}, tree)
	testfiles.Equal(t, map[string]any{"a": map[string]any{"list": []any{"y"}}}, changed)
}
