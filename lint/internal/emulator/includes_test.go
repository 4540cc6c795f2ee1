package emulator

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// helpers depend on their caller, and act on it, in every way that a reused include could miss.
var helpers = []string{
	`{{ .Values.a }}`, `{{ if .Values.b }}b{{ else }}{{ .Values.m.k }}{{ end }}`, `{{ .Template.Name }}`, `{{ randAlpha 3 }}`, `{{ toJson .Values.m }}`,
	`{{ int "2.0" }}`, `{{ eq (toString .Values.a) "1" }}`, `{{ .Capabilities.APIVersions.Has "x/v1" }}`, `{{ (lookup "v1" "Secret" "" "s").found }}`,
	`{{ tpl "{{ .Template.Name }}{{ .Values.b }}" . }}`, `{{ (deepCopy .).Template.Name }}`, `{{ default true .Values.b }}`,
	`{{ if .Values.b }}{{ $_ := set .Values.m "k" (add1 .Values.m.k) }}{{ end }}`,
	`{{ include "given" (dict "of" .Values.m "n" .Values.a) }}`, `{{ include "given" (dict "of" (dict "k" .Values.b) "n" 0) }}`,
	`{{ $out := dict }}{{ include "returns" $out }}{{ $out.k }}`, `{{ $out := dict }}{{ include "merges" $out }}{{ $out.k }}`,
	`{{ include "h0" . }}{{ include "h1" . }}`,
}

func TestAReusedIncludeLeavesTheSameTextAndRecord(t *testing.T) {
	random, defines := rand.New(rand.NewPCG(7, 8)), `{{ define "given" }}{{ .of.k }}{{ .n }}{{ end }}{{ define "merges" }}{{ $_ := merge . (dict "k" 2) }}{{ end }}{{ define "returns" }}{{ $_ := set . "k" 1 }}{{ end }}`
	for i, helper := range helpers {
		defines += fmt.Sprintf(`{{ define "h%d" }}%s{{ end }}`, i, helper)
	}
	for range 40 {
		texts := map[string]string{"_h": defines}
		for _, name := range []string{"a", "b", "c"} {
			// The value that always changes keeps the file as a whole from being reused.
			texts[name] = "{{ .Values.round }}"
			for range 4 {
				texts[name] += fmt.Sprintf(`{{ include "h%d" . }} `, random.IntN(len(helpers)))
			}
		}
		used := newTestChart(model.Limits{}, texts)
		for round := range 15 {
			found := random.IntN(2)
			request := Request{
				Helm: helmver.All()[random.IntN(len(helmver.All()))], Seed: random.Uint64N(2), CustomAPIs: []string{"x/v1"}[:random.IntN(2)],
				Values: map[string]any{"round": round, "a": random.IntN(2), "b": random.IntN(2) == 0, "m": map[string]any{"k": random.IntN(2)}},
				Lookup: func(Query) map[string]any { return map[string]any{"found": found} },
			}
			for _, got := range used.render(t, request) {
				// A traced file reuses nothing.
				request.Trace = got.Name
				for _, want := range newTestChart(model.Limits{}, texts).render(t, request) {
					if want.Name == got.Name {
						testfiles.Equal(t, recordOf(want), recordOf(got))
					}
				}
			}
		}
		if len(used.set.includes.known) == 0 {
			t.Errorf("no include of %v was kept", texts)
		}
	}
}

func recordOf(o *Output) []string {
	record := []string{o.Text, fmt.Sprint(o.Noted, o.Notes, o.Hints, o.Callees(), o.Random, o.Writes, o.askedAPIs, len(o.lookups))}
	o.Reads(func(read Read) { record = append(record, fmt.Sprint(read)) })
	for _, taken := range o.branches {
		record = append(record, fmt.Sprint(taken.node.Pos, taken.then))
	}
	return record
}

func TestALoopOfIncludesKeepsItsRecordSmall(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"a": `{{ define "h" }}{{ .Values.a }}{{ end }}{{ range until 30000 }}{{ include "h" $ }}{{ end }}`})
	m := newMachine(c.set, Request{Helm: helmver.Newest(3), Chart: func(*Scope) any { return nil }})
	m.reads = nil
	root := c.set.library.inputs.root
	context := m.buildContext(c.set.root, root, map[string]any{"a": 1}, map[*Scope]chartutil.Values{})
	m.state(root).value = context
	output, err := m.runFile(c.set.files[0], context, false)
	testfiles.Must(t, err)
	if output.Text != strings.Repeat("1", 30000) || cap(m.reads) > 2*toleratedRepeats {
		t.Errorf("%d letters took room for %d reads", len(output.Text), cap(m.reads))
	}
}

func TestAnIncludeIsNotReusedForAMapThatOnlyLooksTheSame(t *testing.T) {
	for want, texts := range map[string]map[string]string{
		"new old": {
			"z": `{{ $_ := set .Values "all" (list .Values.image) }}{{ $_ := set .Values "image" (dict "tag" "new") }}`,
			"a": `{{ define "tag" }}{{ .tag }}{{ end }}{{ include "tag" .Values.image }} {{ include "tag" (first .Values.all) }}`,
		},
		"linked": {
			"a": `{{ define "link" }}{{ $_ := set . "out" .in }}{{ end }}{{ include "link" (dict "in" dict "out" dict) }}` +
				`{{ $b := dict "in" dict "out" dict }}{{ include "link" $b }}{{ $_ := set $b.in "k" "linked" }}{{ $b.out.k }}`,
		},
	} {
		request := Request{Helm: helmver.Newest(3), Values: map[string]any{"image": map[string]any{"tag": "old"}}}
		var got string
		for _, output := range newTestChart(model.Limits{}, texts).render(t, request) {
			got += output.Text
		}
		testfiles.Equal(t, want, got)
	}
}

func TestEachIncludeDrawsItsOwnRealSecret(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"a": `{{ define "h" }}{{ randAlphaNum 32 }}{{ end }}{{ eq (include "h" .) (include "h" .) }}`})
	c.set = NewLibrary(c.set.library.limits, true).NewSet(c.set.root)
	testfiles.Equal(t, "false", c.render(t, Request{Helm: helmver.Newest(3)})[0].Text)
}

func TestTheKeptTextsOfIncludesAreBounded(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"a": `{{ define "h" }}{{ repeat 1000000 "x" }}{{ end }}{{ range until 50 }}{{ $_ := include "h" . }}{{ end }}`})
	c.render(t, Request{Helm: helmver.Newest(3)})
	testfiles.Equal(t, maxIncludedBytes/1_000_000+1, len(c.set.includes.known))
}
