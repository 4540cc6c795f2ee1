package policy

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func derive(t *testing.T, text string) *trigger {
	t.Helper()
	module, err := parse("rule.rego", text, false)
	testfiles.Must(t, err)
	return new(deriver{module: module, variables: new(variable)}.anyOf("report", nil))
}

func TestTriggersAreThoseOfTheRules(t *testing.T) {
	lines := map[string]string{}
	for _, s := range builtIn().sources {
		if s.id != "" {
			text, err := json.Marshal(derivedTrigger{crc32.ChecksumIEEE([]byte(s.text)), *derive(t, s.text)})
			testfiles.Must(t, err)
			lines[s.id] = fmt.Sprintf("%q: %s", s.id, text)
		}
	}
	want := "{\n" + strings.Join(slices.Sorted(maps.Values(lines)), ",\n") + "\n}\n"
	if *update {
		testfiles.Must(t, os.WriteFile("triggers.json", []byte(want), 0o644))
	} else if want != triggersText {
		t.Error("triggers.json is stale: run this test with -update")
	}
}

func TestAnEditedRuleAlwaysRuns(t *testing.T) {
	s, empty := builtIn().find("wait/paused"), ast.NewObject()
	testfiles.Equal(t, []bool{false, true}, []bool{triggerOf(s.id, s.text).holds(empty), triggerOf(s.id, s.text+"\n").holds(empty)})
}

func TestATriggerFailsOnlyWhereItsRuleMust(t *testing.T) {
	input := ast.MustParseTerm(`{"pods": [{"paused": false, "kind": "Job", "after": 3, "ports": [], "labels": {"a": "b"},
		"containers": [{"name": "a", "probe": "web", "ports": [{"name": "web"}]}, {"name": "b", "probe": "web", "ports": [{"name": "db"}]}]}]}`).Value
	for body, want := range map[string]bool{
		`pod.paused`: false, `not pod.paused`: true, `pod.missing`: false, `not pod.missing`: true, `not pod.kind`: false,
		`pod.kind == "Job"`: true, `pod.kind != "Job"`: false, `pod.kind in {"Pod", "Job"}`: true, `not pod.kind in {"Job"}`: false,
		`pod.after >= 3`: true, `pod.after > 3`: false, `pod.after < 3`: false,
		`some _ in pod.ports`: false, `count(pod.ports) > 0`: false, `count(pod.ports) == 0`: true, `count(pod.kind) > 0`: true, `some _, v in pod.labels; v == "b"`: true,
		`is_pod(pod)`: false, `not is_pod(pod)`: true, `runs(pod)`: true, `falls_back(pod)`: true, `startswith(pod.kind, "x")`: true,
		`contains(pod.kind, "o")`: true, `contains(pod.kind, "x")`: false, `not contains(pod.kind, "o")`: false, `contains(pod.after, "3")`: false,
		`regex.match("^J", pod.kind)`: true, `regex.match("^P", pod.kind)`: false,
		`kind := pod.kind; kind == "Pod"`: false, `paused := pod.paused`: true, `x := pod.missing`: false, `x := falls_back(pod)`: true, `x := is_pod(pod)`: false,
		`some k in ["a"]; v := pod.labels[k]; v == "b"`: true, `some k in ["a"]; v := pod.labels[k]; v == "c"`: false, `some k in ["x"]; not pod.labels[k]`: true,
		`x := [1 | is_pod(pod)]`: true, `either(pod)`: true, `neither(pod)`: false,
		`some c in pod.containers; c.name == "a"; c.name == "b"`: false, `some c in pod.containers; some d in pod.containers; c.name != d.name`: true,
		`some c in pod.containers; c.name == "a"; not c.probe in {p.name | some p in c.ports}`:                           false,
		`some c in pod.containers; not c.probe in {p.name | some p in c.ports}`:                                          true,
		`some c in pod.containers; not c.probe in {p.name | some d in pod.containers; some p in d.ports}`:                false,
		`some c in pod.containers; not c.probe in {p.name | some d in pod.containers; some p in d.ports; d.name == "b"}`: true,
		`some c in pod.containers; not c.probe in {d.probe | some d in pod.containers; some _ in pod.ports}`:             true,
		`not "b" in pod.labels`: true, `not pod.labels.a in pod.labels`: false, `not pod.kind in kinds`: false, `pod.after in kinds`: false,
		`every c in pod.containers { c.probe == "web" }`: true, `every c in pod.containers { c.name == "a" }`: false, `every p in pod.ports { p == 1 }`: true,
		`x := [1 | is_pod(pod)]; y := x[0]`: false, `x := [1 | runs(pod)]; y := x[0]`: true, `x := [1 | is_pod(pod)]; count(x) > 0`: false, `x := [1 | is_pod(pod)]; count(x) == 0`: true,
		`some k in ["kind", "after"]; pod[k] == 3`: true, `some k in ["kind", "paused"]; pod[k] == 3`: false, `some k in ["kind", 0]; pod.containers[k]`: true,
		`count(object.keys(pod.labels)) > 1`: false, `count(pod.containers) > 1`: true,
		`not is_string(object.get(pod, "kind", 0))`: false, `not is_string(object.get(pod, "missing", 0))`: true, `is_string(object.get(pod, "missing", ""))`: true,
	} {
		text := "package p\nreport contains 1 if { some pod in input.pods; " + body + " }\n" +
			`is_pod(p) if p.kind == "Pod"` + "\nruns(p) if is_pod(p)\nruns(p) if p.after == 3\nfalls_back(p) if p.paused\nelse := true" +
			"\neither(p) if p.paused\nelse if p.after == 3\nneither(p) if p.paused\nelse if p.after == 4\nkinds := {\"Job\"}"
		if got := derive(t, text).holds(input); got != want {
			t.Errorf("%s: the trigger holds: %t, want %t", body, got, want)
		}
	}
}

// A trigger stands in for the helpers of lib/pod.rego, so it must find a pod wherever those do.
func TestATriggerFindsThePodOfEachKind(t *testing.T) {
	const pod = `{"spec": {"initContainers": [{"name": "c", "env": [{"name": "A", "value": "%s"}, {"name": "B"}]}]}}`
	rule := builtIn().find("name/unexpanded-variable")
	compiled, err := rule.program()
	testfiles.Must(t, err)
	for kind, body := range map[string]string{
		"Pod": pod, "Deployment": `{"spec": {"template": ` + pod + `}}`, "CronJob": `{"spec": {"jobTemplate": {"spec": {"template": ` + pod + `}}}}`,
	} {
		for value, want := range map[string]bool{"$(B)": true, "plain": false} {
			input := ast.MustParseTerm(fmt.Sprintf(`{"objects": [{"object": {"kind": %q, "name": "a"}, "step": {"declared": true}, "body": `+body+`}]}`, kind, value)).Value
			findings, err := compiled.run(t.Context(), rule.id, input)
			testfiles.Must(t, err)
			testfiles.Equal(t, []bool{want, want}, []bool{len(findings) > 0, rule.trigger().holds(input)})
		}
	}
}
