package render

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// traps reach the values in every way that could hide a read or a write from the memo. Helm runs them from z to a.
var traps = files{
	"values.yaml":            "a: {a: {a: 1}}\nb: {b: 2}\nlist: [{k: 1}]\ntext: '{{ .Values.b }}'\nglobal: {g: {a: {a: 1}}}",
	"templates/_h.tpl":       `{{ define "deep" }}{{ toJson .x.Values.a }}{{ end }}`,
	"templates/z.yaml":       `{{ if kindIs "map" .Values.b }}{{ if .Values.b.a }}{{ $_ := set .Values "made" (dict "from" .Values.b.a) }}{{ end }}{{ end }}`,
	"templates/y.yaml":       `{{ if kindIs "string" .Values.a }}{{ $_ := set $ "stash" .Values.b }}{{ end }}`,
	"templates/x.yaml":       `{{ if and (kindIs "map" .Values.a) (kindIs "map" .Values.b) }}{{ $_ := merge (dict) .Values.a .Values.b }}{{ end }}`,
	"templates/w.yaml":       `{{ if .Release.IsUpgrade }}{{ range .Values.list }}{{ $_ := set . "k" 2 }}{{ end }}{{ end }}`,
	"templates/k.yaml":       `{{ toJson .Values.made }} {{ toJson .stash }} {{ toJson .Values.list }}`,
	"templates/j.yaml":       `{{ include "deep" (dict "x" $) }}`,
	"templates/i.yaml":       `{{ include (print $.Template.BasePath "/j.yaml") . | sha256sum }}`,
	"templates/h.yaml":       `{{ tpl .Values.text . }} {{ tpl (print "{{ .Values." "a }}") . }}`,
	"templates/g.yaml":       `{{ if .Values.a }}full{{ end }} {{ hasKey .Values "b" }} {{ len .Values }}`,
	"templates/f.yaml":       `{{ if kindIs "map" .Values.a }}{{ range $k, $v := .Values.a }}{{ $k }}{{ kindOf $v }}{{ end }}{{ end }}`,
	"templates/e.yaml":       `{{ (first (list .Values)).b }} {{ (pick .Values "a").a }} {{ (lookup "v1" "Secret" "" "s").data }}`,
	"templates/d.yaml":       `{{ kindOf .Chart }} {{ .Chart.Version }} {{ .Release.Name }} {{ (deepCopy $).Values.b }}`,
	"charts/sub/Chart.yaml":  "apiVersion: v2\nname: sub\nversion: 1.0.0",
	"charts/sub/values.yaml": "a: {b: 1}\nglobal: {g: {a: {b: 2}}}",
	"charts/sub/templates/a.yaml": `{{ toJson .Values.global }} {{ .Values.a }} {{ .Release.IsUpgrade }}` +
		`{{ if not .Values.b }}{{ $_ := set .Values "b" "from sub" }}{{ end }}`,
	"templates/c.yaml": `{{ .Values.sub.b }} {{ (((.Subcharts).sub).Values).a }}`,
}

func TestReusedFilesEqualFreshOnes(t *testing.T) {
	chart, random, versions := traps.load(t), rand.New(rand.NewPCG(3, 4)), helmver.All()
	reused, seen := 0, map[*emulator.Output]bool{}
	for range 600 {
		tree := randomTree(random, "given", 2, "a", "b")
		tree["sub"] = randomTree(random, "given", 1, "a", "b")
		given, _ := json.Marshal(tree)
		helm := versions[random.IntN(len(versions))]
		request := requestFor(helm)
		request.IsUpgrade, request.NextVersion = random.IntN(3) == 0, random.IntN(5) == 0
		if random.IntN(3) == 0 {
			request.Name, request.Lookup = "other", func(emulator.Query) map[string]any { return map[string]any{"data": "found"} }
		}
		got := run(t, prepare(t, chart, helm, string(given)), request, Emulate)
		want := run(t, prepare(t, traps.load(t), helm, string(given)), request, Emulate)
		if diff := cmp.Diff(outcomeOf(want), outcomeOf(got)); diff != "" || got.Noted != want.Noted {
			t.Fatalf("with %s on Helm %s, a fresh chart (-) and a used one (+) differ:\n%s", given, helm, diff)
		}
		for _, output := range got.Outputs {
			if seen[output] {
				reused++
			}
			seen[output] = true
		}
	}
	if reused == 0 {
		t.Error("no file was ever reused")
	}
}

func TestAFileIsReusedWithOtherSubchartsUnlessItCouldTell(t *testing.T) {
	chart := files{
		"Chart.yaml":                   "apiVersion: v2\nname: c\nversion: 1.0.0\ndependencies: [{name: sub, version: 1.0.0, condition: withSub}]",
		"charts/sub/Chart.yaml":        "apiVersion: v2\nname: sub\nversion: 1.0.0",
		"charts/sub/templates/_h.tpl":  `{{ define "who" }}sub{{ end }}`,
		"charts/base/Chart.yaml":       "apiVersion: v2\nname: base\nversion: 1.0.0",
		"charts/base/templates/a/_h.t": `{{ define "who" }}base{{ end }}`,
		"templates/plain.yaml":         `{{ .Chart.Name }}`,
		"templates/who.yaml":           `{{ include "who" . }}`,
		"templates/listed.yaml":        `{{ len .Chart.Dependencies }}`,
		"templates/subcharts.yaml":     `{{ len .Subcharts }}`,
	}.load(t)
	helm := helmver.Newest(3)
	with := run(t, prepare(t, chart, helm, "withSub: true"), requestFor(helm), Emulate)
	without := prepare(t, chart, helm, "withSub: false")
	got := run(t, without, requestFor(helm), Emulate)
	if diff := cmp.Diff(outcomeOf(run(t, without, requestFor(helm), RunHelm)), outcomeOf(got)); diff != "" {
		t.Errorf("Helm (-) and the emulator (+) differ:\n%s", diff)
	}
	for i, output := range got.Outputs {
		if isReused := output == with.Outputs[i]; isReused != (output.Name == "c/templates/plain.yaml") {
			t.Errorf("%s is reused: %t", output.Name, isReused)
		}
	}
}
