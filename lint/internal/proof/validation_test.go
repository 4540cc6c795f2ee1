//go:build proof && linux

package proof

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// variations is testdata/validation.yaml.
type variations struct {
	// Objects are valid, by their kinds.
	Objects   map[string]map[string]any `json:"objects"`
	Creations []group                   `json:"creations"`
	// Updates lead from each change of a group to each other.
	Updates []group `json:"updates"`
}

type group struct {
	// In lists places such as "Pod.spec.containers.0", in each of which each change is tried.
	In      []string         `json:"in"`
	Changes []map[string]any `json:"changes"`
}

func readVariations(t *testing.T) (all variations) {
	t.Helper()
	text, err := os.ReadFile("testdata/validation.yaml")
	must(t, err)
	must(t, yaml.UnmarshalStrict(text, &all))
	return all
}

func describe(t *testing.T, change map[string]any) string {
	t.Helper()
	text, err := json.Marshal(change)
	must(t, err)
	return string(text)
}

// TestValidation wants the linter to refuse exactly those objects that a dry run refuses,
// both when they are created, as by Helm 3, and when they are applied server-side, as by Helm 4.
func TestValidation(t *testing.T) {
	all, server, minor := readVariations(t), newAPIServer(t), serverVersion(t).Minor
	agree := func(t *testing.T, document []byte) (refused bool) {
		for _, serverSide := range []bool{false, true} {
			refusal, violations := server.try(t, document, serverSide), refusingViolations(document, serverSide, minor)
			if (refusal != nil) != (len(violations) > 0) {
				t.Errorf("server-side %t: the API server says %v, and the linter %v", serverSide, refusal, violations)
			}
			refused = refused || refusal != nil
		}
		return refused
	}
	for kind := range all.Objects {
		if agree(t, all.document(t, kind, nil)) {
			t.Fatalf("the %s is not valid before it is changed", kind)
		}
	}
	for _, group := range all.Creations {
		for _, place := range group.In {
			for _, change := range group.Changes {
				t.Run(place+"/"+describe(t, change), func(t *testing.T) { agree(t, all.document(t, place, change)) })
			}
		}
	}
}

// TestImmutables wants the linter to refuse exactly those updates that a dry run refuses.
func TestImmutables(t *testing.T) {
	all, server, minor := readVariations(t), newAPIServer(t), serverVersion(t).Minor
	for _, group := range all.Updates {
		for _, place := range group.In {
			for _, from := range group.Changes {
				t.Run(place+"/"+describe(t, from), func(t *testing.T) {
					before := all.document(t, place, from)
					server.store(t, before)
					for _, to := range group.Changes {
						after := all.document(t, place, to)
						if refusal := server.try(t, after, true); (refusal == nil) != takesUpdate(before, after, minor) {
							t.Errorf("to %s: the API server says %v, and the linter the opposite", describe(t, to), refusal)
						}
					}
				})
			}
		}
	}
}

// letters stands for a long text: "63 letters" is a name of that length.
var letters = regexp.MustCompile(`(\d+) letters`)

// document returns an object in JSON, with the keys of a change set in the map at a place.
func (v variations) document(t *testing.T, place string, change map[string]any) []byte {
	t.Helper()
	kind, path, _ := strings.Cut(place, ".")
	object := model.Copy(v.Objects[kind]).(map[string]any)
	object["kind"] = kind
	var node any = object
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if index, err := strconv.Atoi(step); err == nil {
			node = node.([]any)[index]
		} else {
			node = node.(map[string]any)[step]
		}
	}
	maps.Copy(node.(map[string]any), change)
	text, err := json.Marshal(object)
	must(t, err)
	return letters.ReplaceAllFunc(text, func(match []byte) []byte {
		count, _ := strconv.Atoi(string(letters.FindSubmatch(match)[1]))
		return slices.Repeat([]byte("a"), count)
	})
}

func parse(document []byte) *manifest.Object {
	documents, _ := new(manifest.Parser).Parse(string(document), helmver.Newest(4))
	return documents[0].Objects[0]
}

func refusingViolations(document []byte, serverSide bool, minor int) []apiserver.Violation {
	return slices.DeleteFunc(apiserver.New(kube.Version{Minor: minor}).Create(parse(document), nil), func(v apiserver.Violation) bool { return !v.Refuses(serverSide) })
}

func takesUpdate(before, after []byte, minor int) bool {
	refusal := apiserver.New(kube.Version{Minor: minor}).Update(parse(before), parse(after), nil, apiserver.Apply)
	return len(refusal.Changes)+len(refusal.Leftovers) == 0
}
