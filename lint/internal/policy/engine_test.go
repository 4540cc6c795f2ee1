package policy

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func everyRule(*source) bool { return true }

func TestBuiltInRulesFitTheSchemaAndTheirNames(t *testing.T) {
	compiled, err := builtIn().compile(everyRule, true)
	testfiles.Must(t, err)
	ids, err := IDs(nil)
	testfiles.Must(t, err)
	if packages := compiled.ids(); !slices.Equal(packages, ids) {
		t.Errorf("the packages %v are not the files %v", packages, ids)
	}
}

// words holds every text that a rule compares a field with.
func words() []string {
	quoted := regexp.MustCompile(`"[A-Za-z-]*"`)
	var found []string
	for _, s := range builtIn().sources {
		for line := range strings.Lines(withoutComments(s.text)) {
			if strings.Contains(line, "==") || strings.Contains(line, " in {") {
				found = append(found, quoted.FindAllString(line, -1)...)
			}
		}
	}
	// An empty cause would be an empty message, which is an error.
	return strings.FieldsFunc(strings.Join(found, ""), func(r rune) bool { return r == '"' })
}

func randomize(value reflect.Value, random *rand.Rand, words []string, listLength int) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(words[random.IntN(len(words))])
	case reflect.Bool:
		value.SetBool(random.IntN(3) > 0)
	case reflect.Int:
		value.SetInt(random.Int64N(3))
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), listLength, listLength))
		for i := range listLength {
			randomize(value.Index(i), random, words, random.IntN(3))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			randomize(field, random, words, listLength)
		}
	}
}

func TestJudgingFactByFactEqualsJudgingAllAtOnce(t *testing.T) {
	whole, err := builtIn().compile(func(s *source) bool { return len(s.each) > 0 }, false)
	testfiles.Must(t, err)
	engine, err := New(nil, nil)
	testfiles.Must(t, err)
	random, words, rules := rand.New(rand.NewPCG(5, 6)), words(), map[string]bool{}
	spell := func(findings []Finding) []string {
		texts := make([]string, len(findings))
		for i, v := range findings {
			texts[i], rules[v.Rule] = fmt.Sprint(v.Rule, v.Object, v.Path, v.Message), true
		}
		slices.Sort(texts)
		return slices.Compact(texts)
	}
	for range 20 {
		var input facts.Input
		randomize(reflect.ValueOf(&input).Elem(), random, words, 30)
		want, err := whole.runAll(t.Context(), toAST(reflect.ValueOf(input)).Value)
		testfiles.Must(t, err)
		// The second time, every fact is known.
		for range 2 {
			got, err := engine.JudgeItems(t.Context(), &input)
			testfiles.Must(t, err)
			if !slices.Equal(spell(got), spell(want)) {
				t.Fatalf("got %v, want %v", spell(got), spell(want))
			}
		}
	}
	if len(rules) < 25 {
		t.Errorf("the random facts woke only %d rules", len(rules))
	}
}

const ownHeader = "# METADATA\n# title: Own\n# custom: {fix: Mend it.}\npackage chartguard.rules.team.own\n\n"

func ownRule(text string) []model.File { return []model.File{{Path: "own.rego", Data: []byte(text)}} }

func TestAUsersRuleGetsTheWholeInput(t *testing.T) {
	files := ownRule(ownHeader + `report contains {"object": o.object, "path": ["data", 0], "message": o.body.data.a} if some o in input.objects`)
	input := facts.Input{Objects: []facts.Object{{Object: facts.Ref{ID: "x"}, Body: map[string]any{"data": map[string]any{"a": "text"}}}}}
	for disabled, want := range map[string]string{"": "[team/own warning x data[0] text Mend it.]", "team/own": "[]"} {
		engine, err := New(files, []string{disabled})
		testfiles.Must(t, err)
		findings, _, err := engine.JudgeWhole(t.Context(), &input, false)
		testfiles.Must(t, err)
		var got []string
		for _, v := range findings {
			got = append(got, strings.Join([]string{v.Rule, string(v.Severity), v.Object.ID, v.FieldPath().Field(), v.Message, v.Fix}, " "))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAUsersMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		ownHeader + `report contains {"message": s.object.nmae} if some s in input.services`:       "own.rego:6: rego_type_error: undefined ref",
		ownHeader + `report contains {"message": "m"} if some _ in input.servicez`:                 "own.rego:6: rego_type_error: undefined ref",
		ownHeader + `report contains {"message": "m"} if http.send({"url": "x", "method": "get"})`: "own.rego:6: rego_type_error: undefined function http.send",
		ownHeader + `report contains {"message": "m"} if time.now_ns() > 0`:                        "undefined function time.now_ns",
		ownHeader + `report contains {`:                        "own.rego:6: rego_parse_error",
		ownHeader + `deny contains "m"`:                        "own.rego:4: the rule team/own has no `report contains",
		"package chartguard.rules.team.own\nreport contains 1": "own.rego:1: the rule team/own needs a METADATA",
		"package main\nreport contains 1":                      "own.rego:1: a rule's package must be",
		"# METADATA\n# title: t\npackage chartguard.rules.name.empty\nreport contains {\"a\": 1}\n": "own.rego:3: there is already a rule name/empty",
	} {
		_, err := New(ownRule(text), nil)
		testfiles.WantError(t, err, want)
	}
}

func TestAUsersReportIsChecked(t *testing.T) {
	for report, want := range map[string]string{
		`{"mesage": "m"}`:                       `unknown field "mesage"`,
		`{"key": "k"}`:                          "has no message",
		`{"message": "m", "severity": "fatal"}`: `"fatal" is none of`,
	} {
		engine, err := New(ownRule(ownHeader+"report contains "+report), nil)
		testfiles.Must(t, err)
		_, _, err = engine.JudgeWhole(t.Context(), &facts.Input{}, false)
		testfiles.WantError(t, err, "own.rego")
		testfiles.WantError(t, err, want)
	}
}

func TestCancellingEndsARuleThatNeverWould(t *testing.T) {
	engine, err := New(ownRule(ownHeader+`report contains {"message": "m"} if {
		some a in numbers.range(1, 100000)
		some b in numbers.range(1, 100000)
		a + b < 0
	}`), nil)
	testfiles.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err = engine.JudgeWhole(ctx, &facts.Input{}, false)
	testfiles.WantError(t, err, "cancel")
}

func (p *program) ids() []string { return slices.Sorted(maps.Keys(p.reports)) }

// runAll runs every rule, whatever its trigger says.
func (p *program) runAll(ctx context.Context, input ast.Value) (findings []Finding, err error) {
	for _, id := range p.ids() {
		found, err := p.run(ctx, id, input)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}
