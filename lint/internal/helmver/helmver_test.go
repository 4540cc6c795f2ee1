package helmver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for spec, want := range map[string]string{
		"3":            "[3.22.2]",
		"4,3":          "[3.22.2 4.3.2]",
		"3.14":         "[3.14.4]",
		"v3.4.2, 3.4":  "[3.4.2]",
		"3.4-3.5.1":    "[3.4.0 3.4.1 3.4.2 3.5.0 3.5.1]",
		"3.22.2-4.0.0": "[3.22.2 4.0.0]",
	} {
		if got, notes, err := Parse([]string{spec}); err != nil || len(notes) > 0 || fmt.Sprint(got) != want {
			t.Errorf("Parse(%q) = %v, %v, %v; want %s", spec, got, notes, err, want)
		}
	}
	if got, _, _ := Parse([]string{"all"}); !slices.Equal(got, All()) {
		t.Errorf("all gives %v", got)
	}
}

func TestANewerPatchIsTheLastKnown(t *testing.T) {
	got, notes, err := Parse([]string{"3.14.9"})
	if err != nil || fmt.Sprint(got) != "[3.14.4]" || len(notes) != 1 || !strings.Contains(notes[0], "treated as 3.14.4") {
		t.Errorf("got %v, %v, %v", got, notes, err)
	}
}

func TestParseNamesWhatIsKnown(t *testing.T) {
	for _, spec := range []string{"2.17", "3.1", "5", "3.99", "", "three", "3.4.2.1", "3.-1"} {
		if _, _, err := Parse([]string{spec}); err == nil || !strings.Contains(err.Error(), "3.2.0-3.22.2 and 4.0.0-4.3.2") {
			t.Errorf("Parse(%q): %v", spec, err)
		}
	}
	if _, _, err := Parse([]string{"3.14-3.10"}); err == nil || !strings.Contains(err.Error(), "backwards") {
		t.Errorf("a range that runs backwards: %v", err)
	}
}

func TestSpanOf(t *testing.T) {
	for _, c := range []struct {
		trait   Traits
		present bool
		want    string
	}{
		{NullOverwrites, true, "3.5.0 and later"},
		{NullOverwrites, false, "up to 3.4.2"},
		{JSONNumbers, true, "3.18.0"},
		{NestedNullAlwaysDropped, true, "3.19.5-3.20.0, 4.0.0-4.1.2"},
	} {
		if got := SpanOf(c.trait, c.present); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheTableIsWhole(t *testing.T) {
	for trait := range (ExactVersion - 1).Each() {
		has := func(r Version) bool { return r.Has(trait) }
		lacks := func(r Version) bool { return !r.Has(trait) }
		if change := Describe(trait); change.With == "" || !slices.ContainsFunc(versions, has) || !slices.ContainsFunc(versions, lacks) {
			t.Errorf("trait %#x needs a description, a version with it and one without: %+v", uint64(trait), change)
		}
	}
	for i, r := range versions[1:] {
		if before := versions[i]; r.Patch != 0 && (r.Minor != before.Minor || r.Patch != before.Patch+1) {
			t.Errorf("%s follows %s", r, before)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"3,4", "3.10-3.14", "all", "v3.4.9", "-", "3.4.-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		selected, _, err := Parse([]string{spec})
		if err != nil {
			return
		}
		again, _, err := Parse(Ranges(func(r Version) bool { return slices.Contains(selected, r) }))
		if len(selected) == 0 || err != nil || !slices.Equal(again, selected) {
			t.Errorf("%q gives %v, and its ranges %v, %v", spec, selected, again, err)
		}
	})
}
