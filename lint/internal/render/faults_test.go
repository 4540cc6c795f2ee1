package render

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func describeFaults(faults []Fault) string {
	var texts []string
	for _, fault := range faults {
		texts = append(texts, fmt.Sprintf("%s %s:%d %s", fault.Kind, fault.Location.File, fault.Location.Line, fault.Value.Key()))
	}
	return strings.TrimSpace(strings.Join(texts, "| "))
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for want, chart := range map[string]files{
		"syntax c/templates/a.yaml:2": {"templates/a.yaml": "a\n{{ end }}"},
		"execution c/templates/_h.tpl:3": {
			"templates/_h.tpl": "{{ define \"h\" }}\n\n{{ .Values.a.b }}{{ end }}",
			"templates/a.yaml": `{{ include "h" . }}`, "templates/b.yaml": `{{ template "h" . }}`,
		},
		"execution c/templates/b.yaml:1 | execution c/templates/a.yaml:1": {"templates/a.yaml": "{{ .Values.a.b }}", "templates/b.yaml": "{{ len 1 }}"},
		"execution c/templates/d.yaml:1":                                  {"templates/c.yaml": `{{ include "x" . }}`, "templates/d.yaml": `{{ include "y" . }}`},
		"required c/templates/a.yaml:1 db.host":                           {"values.yaml": "db: {}", "templates/a.yaml": `{{ required "why" .Values.db.host }}`},
		"fail c/templates/a.yaml:1 name":                                  {"templates/a.yaml": `{{ if not .Values.name }}{{ fail "why" }}{{ end }}`},
		"kube-version c/Chart.yaml:5":                                     {"Chart.yaml": plainChart + "kubeVersion: <1.20"},
		"schema c/values.schema.json:0 port":                              {"values.schema.json": `{"required": ["port"]}`},
		"bad-schema c/values.schema.json:0":                               {"values.schema.json": `{"type": 1}`},
	} {
		helm := currentHelms[0]
		if got := describeFaults(run(t, prepare(t, chart.load(t), helm, ""), requestFor(helm), Emulate).Faults); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLoadNamesTheFileAtFault(t *testing.T) {
	for want, chart := range map[string]files{
		"c/values.yaml:2: the line is indented with a tab": {"values.yaml": "a:\n\tb: 1"},
		"c/Chart.yaml:3: validation: chart.metadata.type":  {"Chart.yaml": "name: c\nversion: 1.0.0\ntype: odd"},
		"c/charts/sub/Chart.yaml: validation":              {"charts/sub/Chart.yaml": "name: sub"},
	} {
		if _, fault := Load(chart.stored(), model.Limits{}.WithDefaults(), false); fault == nil || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("got %v, want %s", fault, want)
		}
	}
}

func TestASchemaIsCheckedWithoutWhatItRefersTo(t *testing.T) {
	chart := files{"values.schema.json": `{"required": ["port"], "properties": {"a": {"$ref": "https://schemas.invalid/k.json#/x"}}}`}.load(t)
	for _, version := range []string{"3.14", "4"} {
		prepared := prepare(t, chart, helmVersion(t, version), "")
		if len(prepared.Unchecked) != 1 || !strings.Contains(prepared.Unchecked[0], "https://schemas.invalid/k.json") || len(prepared.Faults) != 1 {
			t.Errorf("Helm %s: unchecked %v, faults %v", version, prepared.Unchecked, prepared.Faults)
		}
	}
}

func TestASchemaFileThatHoldsNoSchemaIsRefused(t *testing.T) {
	const empty, noObject = "values.schema.json is empty", "must hold a JSON object"
	for _, c := range []struct{ text, older, newer string }{
		{"", empty, empty},
		{" \n", empty, empty},
		{"\ufeff", empty, empty},
		{"null", noObject, noObject},
		{"[]", noObject, noObject},
		{"{} x", "", "after top-level value"},
		{"{}", "", ""},
		{"true", "", ""},
	} {
		for _, name := range []string{"values.schema.json", "charts/sub/values.schema.json"} {
			stored := withSubchart("", "")
			stored[name] = c.text
			chart := stored.load(t)
			for version, want := range map[string]string{"3.2.0": c.older, "3.18.4": c.older, "3.18.5": c.newer, "4": c.newer} {
				faults := prepare(t, chart, helmVersion(t, version), "").Faults
				if want == "" && len(faults) == 0 {
					continue
				}
				if want == "" || describeFaults(faults) != "bad-schema c/"+name+":0" || !strings.Contains(faults[0].Cause, want) {
					t.Errorf("%q in %s on Helm %s: got %+v, want %q", c.text, name, version, faults, want)
				}
			}
		}
	}
}

func TestTheEmptySchemaOfADisabledSubchartIsNotRead(t *testing.T) {
	stored := withSubchart("condition: sub.enabled", "sub: {enabled: false}")
	stored["charts/sub/values.schema.json"] = ""
	if faults := prepare(t, stored.load(t), currentHelms[0], "").Faults; len(faults) > 0 {
		t.Errorf("got %+v", faults)
	}
}

func TestTemplatesThatNeedAnUnvendoredDependencyAreLeftOut(t *testing.T) {
	chart := files{
		"Chart.yaml":       plainChart + "dependencies: [{name: db, version: '*'}]",
		"templates/_h.tpl": `{{ define "port" }}{{ .Values.db.service.port }}{{ end }}`,
		"templates/a.yaml": `{{ template "port" . }}`, "templates/b.yaml": `{{ include "db.name" . }}`, "templates/c.yaml": "kept",
	}.load(t)
	helm := currentHelms[0]
	prepared, request := prepare(t, chart, helm, ""), requestFor(helm)
	emulated := run(t, prepared, request, Emulate)
	request.LeaveOut = emulated.Skipped
	if got := outcomeOf(emulated) + outcomeOf(run(t, prepared, request, RunHelm)); got != "keptkept" || len(emulated.Skipped) != 2 {
		t.Errorf("got %s, skipping %v", got, emulated.Skipped)
	}
}

func TestRunawayTemplatesHitALimit(t *testing.T) {
	for action, want := range map[string]string{
		`{{ range until 1000000000 }}{{ end }}`:                                              "rendered text",
		`{{ repeat 10000000000 "x" }}`:                                                       "rendered text",
		`{{ indent 2000000000 "x" }}`:                                                        "rendered text",
		`{{ $s := "x" }}{{ range until 40 }}{{ $s = print $s $s }}{{ end }}`:                 "rendered text",
		`{{ $l := list 1 }}{{ range until 40 }}{{ $l = concat $l $l }}{{ end }}`:             "rendered text",
		`{{ range 1000000000000 }}{{ end }}`:                                                 "template steps",
		`{{ $_ := set .Values "x" "{{ tpl .Values.x . }}" }}{{ tpl .Values.x . }}`:           "calling each other",
		`{{ $_ := set .Values "me" .Values }}{{ print .Values }}`:                            "contain itself",
		`{{ $d := dict }}{{ range until 60 }}{{ $d = dict "a" $d "b" $d }}{{ end }}{{ $d }}`: "template steps",
	} {
		limits := model.Limits{RenderedSize: 1 << 20, Timeout: 1}.WithDefaults()
		chart, _ := Load(files{"templates/a.yaml": action}.stored(), limits, false)
		helm := currentHelms[0]
		_, err := prepare(t, chart, helm, "").Render(requestFor(helm), Emulate)
		if limit, isLimit := errors.AsType[*model.LimitError](err); !isLimit || limit.File != "c/templates/a.yaml" || !strings.Contains(limit.Limit, want) {
			t.Errorf("%s: got %v, want the limit on %s", action, err, want)
		}
	}
}

// Printing a dot that stands in a key's place would print every file of the chart, which takes seconds.
func TestADotAsAKeyIsNotPrinted(t *testing.T) {
	helm := currentHelms[0]
	chart := files{"large": strings.Repeat("x", 1000), "templates/a.yaml": `{{ $d := dict "a" 1 $ }}{{ len $d }} {{ len (toJson $d) }}`}.load(t)
	if got := outcomeOf(run(t, prepare(t, chart, helm, ""), requestFor(helm), Emulate)); got != "2 21" {
		t.Errorf("got %s", got)
	}
}

func TestCheckWithHelmGeneratesNoKey(t *testing.T) {
	helm := currentHelms[0]
	chart := files{"templates/a.yaml": `{{ $ca := genCA "ca" 1 }}{{ ($ca | genSignedCert "a" nil nil 1).Cert }} {{ htpasswd "u" "p" }}`}.load(t)
	if got := outcomeOf(run(t, prepare(t, chart, helm, ""), requestFor(helm), CheckWithHelm(&Rendered{}))); got != "stand-in stand-in" {
		t.Errorf("got %s", got)
	}
}

func TestARefusalThatAStandInCausedIsNotHelms(t *testing.T) {
	helm := currentHelms[0]
	chart := files{"templates/a.yaml": `{{ if eq (htpasswd "u" "p") "stand-in" }}{{ fail "the stand-in" }}{{ end }}{{ fail "the chart" }}`}.load(t)
	prepared := prepare(t, chart, helm, "")
	// Only the refusal that the emulator has met too spares the run without stand-ins.
	for expected, want := range map[string]string{"the chart": "the chart", "another": "the chart", "the stand-in": "the stand-in"} {
		emulated := &Rendered{Faults: []Fault{{Kind: model.FaultFail, Cause: expected}}}
		if got := run(t, prepared, requestFor(helm), CheckWithHelm(emulated)).Faults[0].Cause; got != want {
			t.Errorf("expecting %q: got %q, want %q", expected, got, want)
		}
	}
}

func TestNextVersion(t *testing.T) {
	for version, want := range map[string]string{"1.2.3": "1.2.4", "v1.2.9-rc.1": "v1.2.10-rc.1", "16": "17", "r2024.1": "r2025.1", "latest": "latest", "": ""} {
		if got := nextVersion(version); got != want {
			t.Errorf("after %q comes %q, want %q", version, got, want)
		}
	}
}
