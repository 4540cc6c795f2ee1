package policy

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// The engine's shortcuts rest on the METADATA being true.
func TestMetadataSaysWhatARuleReads(t *testing.T) {
	compiled, err := builtIn().compile(everyRule, true)
	testfiles.Must(t, err)
	for _, id := range compiled.ids() {
		s, usage := builtIn().find(id), compiled.usageOf(id)
		lists := slices.DeleteFunc(usage.parts, func(part string) bool { return part == "helm" || part == "cluster" })
		if declared := slices.Concat(s.each, s.reads); !slices.Equal(lists, slices.Sorted(slices.Values(declared))) || len(s.each) > 0 && len(s.reads) > 0 {
			t.Errorf("%s reads %v: its METADATA must list that under either each or reads", id, lists)
		}
		if len(s.each) > 0 && (usage.seesAbsence || regexp.MustCompile(`in input\..*\n(\t.*\n)*\t.*in input\.`).MatchString(s.text)) {
			t.Errorf("%s looks at more than one item at a time, so its METADATA must say reads in place of each", id)
		}
	}
}

func ruleText(name, custom, body string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("# METADATA\n# title: t\n# custom:\n#   " + custom + "\npackage chartguard.rules.new." + name +
		"\n\nreport contains {\"object\": o.object, \"message\": o.body.note} if {\n\tsome o in input.objects\n" + body + "}\n")}
}

func TestARuleAboutObjectsNeedsOnlyItsFile(t *testing.T) {
	engine, err := newEngine(newLibrary(fstest.MapFS{
		"new/pod.rego":   ruleText("pod", "each: [objects]\n#   kinds: [Pod]", ""),
		"new/alone.rego": ruleText("alone", "reads: [objects]\n#   kinds: [Secret, Role]", "\tcount(input.objects) == 1\n"),
	}), nil, nil)
	testfiles.Must(t, err)
	testfiles.Equal(t, []bool{true, false}, []bool{engine.Reads(ObjectsPart), engine.Reads(ReleasesPart)})
	// The second input has the same objects with other bodies.
	for _, note := range []string{"first", "second"} {
		var input facts.Input
		for _, kind := range []string{"Pod", "Secret", "Service"} {
			input.Objects = append(input.Objects, facts.Object{Object: facts.Ref{Kind: kind}, Body: map[string]any{"note": note + " " + kind}})
		}
		single, err := engine.JudgeItems(t.Context(), &input)
		testfiles.Must(t, err)
		whole, _, err := engine.JudgeWhole(t.Context(), &input, false)
		testfiles.Must(t, err)
		var got []string
		for _, finding := range append(single, whole...) {
			got = append(got, finding.Rule+" "+finding.Message)
		}
		testfiles.Equal(t, []string{"new/pod " + note + " Pod", "new/alone " + note + " Secret"}, got)
	}
}

func TestUsageOfAUsersRule(t *testing.T) {
	const report = "report contains {\"message\": \"m\"} if "
	for text, want := range map[string]string{
		report + `{ some o in input.objects; not o.body.spec }`:                           "{[objects] false}",
		report + `{ input.objects[_].object.kind == "Pod"; some _ in input.services }`:    "{[objects services] false}",
		report + `{ count(input.faults) > 0; input.helm.server_side_apply }`:              "{[faults helm] false}",
		report + `{ some r in input.releases; input.helm.version == r.chart.version }`:    "{[helm helm.version releases] false}",
		report + `count([o | some o in input.objects]) == 0`:                              "{[objects] true}",
		report + `{ every o in input.objects { o.body.spec } }`:                           "{[objects] true}",
		report + `input.objects[0].object.kind == "Pod"`:                                  "{[objects] true}",
		report + "not has_pod\nhas_pod if { some _ in input.pods }":                       "{[pods] true}",
		report + "f(1)\nf(_) := false if { input.cluster.nodes == 1 } else if input.pods": "{[cluster pods] true}",
		"import input.claims\n" + report + "count(claims) == 0":                           "{[claims] true}",
		report + `{ walk(input, [_, "x"]) }`:                                              "{[*] true}",
	} {
		own, err := parseOwn(ownRule(ownHeader + text))
		testfiles.Must(t, err)
		compiled, err := compile(own.modules, true)
		testfiles.Must(t, err)
		if got := fmt.Sprint(compiled.usageOf("team/own")); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSkippedStagesChangeNoRule(t *testing.T) {
	whole, err := builtIn().compile(everyRule, true)
	testfiles.Must(t, err)
	quick, err := builtIn().compile(everyRule, false)
	testfiles.Must(t, err)
	for file, module := range whole.compiler.Modules {
		for i, rule := range module.Rules {
			if other := quick.compiler.Modules[file].Rules[i]; rule.Compare(other) != 0 {
				t.Errorf("%s: set each variable before its use, and do without print, with and template strings:\n%s\n%s", rule.Location, rule, other)
			}
		}
	}
}
