package yamlblock

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v2"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// randomTree is large enough to be cut at several levels.
func randomTree(random *rand.Rand, depth int) any {
	scalars := []any{1, 2.5, true, nil, "word", "a: b", "two\nlines\n", "kept\n\n", " # indented\n- x\n", strings.Repeat("a long 'text' that is folded, ", 30), strings.Repeat("plain words ", 80)}
	switch shape := random.IntN(4); {
	case depth == 0 || depth < 4 && shape == 0:
		return scalars[random.IntN(len(scalars))]
	case depth < 4 && shape == 1:
		return []any{randomTree(random, depth-1), randomTree(random, depth-1), randomTree(random, depth-1)}
	}
	entries := map[string]any{}
	for range 4 {
		entries[fmt.Sprint("key", random.IntN(20))] = randomTree(random, depth-1)
	}
	return entries
}

// oddLines are put between the lines of a document, with any indentation.
var oddLines = []string{
	"", "# comment", "key1: again", "new:", "- item", "- a: b", "-", `q: "open`, `close"`, "f: [1,", "2]", "{a: b}", "word", "? complex", ": value", "|", "b: |+", "b: >2",
	"\ttab: 1", "---", "...", "a: &x 1", "b: *x", "<<: {m: 1}", "on: 1", "80: 1", "1.5: 1", "t: !!binary /w==", "z: -0.0", "n: .nan", "c: 1\r", "c: 1\rd: 2", "c: 1\u2028d:", "/p: 1", "%x",
}

func checkAgainstTheLibrary(t *testing.T, decoder *Decoder, text string) (taken bool) {
	t.Helper()
	got, taken := decoder.Decode(text)
	if !taken {
		return false
	}
	var whole any
	err := yaml.UnmarshalStrict([]byte(text), &whole)
	if want, _ := plain(whole); err != nil || !reflect.DeepEqual(any(got), want) {
		t.Fatalf("the library's error: %v; -want +got:\n%s\nin:\n%s", err, cmp.Diff(want, any(got)), text)
	}
	return true
}

func TestBlocksDecodeAsTheWholeDocumentDoes(t *testing.T) {
	random, decoder, odd := rand.New(rand.NewPCG(1, 2)), &Decoder{}, 0
	for range 20 {
		text, err := yaml.Marshal(randomTree(random, 4))
		testfiles.Must(t, err)
		if !checkAgainstTheLibrary(t, decoder, string(text)) {
			t.Fatalf("a plain document was refused: %s", text)
		}
		for range 60 {
			lines := strings.Split(string(text), "\n")
			for range 1 + random.IntN(2) {
				at := random.IntN(len(lines))
				indent := max(0, contentOf(lines[at]+"\n").indent+[]int{0, 0, 0, -2, -1, 1, 2}[random.IntN(7)])
				lines[at] = strings.Repeat(" ", indent) + oddLines[random.IntN(len(oddLines))] + "\n" + lines[at]
			}
			if checkAgainstTheLibrary(t, decoder, strings.Join(lines, "\n")) {
				odd++
			}
		}
	}
	if odd < 200 {
		t.Errorf("only %d odd documents were taken", odd)
	}
}

func TestDocumentsShareTheBlocksThatAreAlike(t *testing.T) {
	var decoder Decoder
	var shared []uintptr
	for _, replicas := range []string{"1", "2"} {
		document, _ := decoder.Decode("spec:\n  replicas: " + replicas + "\n  template:\n    text: " + strings.Repeat("x", 2*smallBlock) + "\n")
		spec := document["spec"].(map[string]any)
		testfiles.Equal(t, replicas, fmt.Sprint(spec["replicas"]))
		shared = append(shared, reflect.ValueOf(spec["template"]).Pointer())
	}
	testfiles.Equal(t, shared[0], shared[1])
}
