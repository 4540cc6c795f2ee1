package output

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"math/rand"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/quick"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint"
)

var defaultCriteria = lint.FailCriteria{FailOn: lint.Warning}

func warning() lint.Finding {
	return lint.Finding{
		Rule: "wait/load-balancer", Severity: lint.Warning, Chart: "edge", Fingerprint: "f1",
		Message:  `--wait times out unless Service "edge" gets an address`,
		Fix:      "--set service.type=ClusterIP",
		Symptom:  "context deadline exceeded",
		Assumes:  []string{"no load balancer"},
		Steps:    []string{"Helm waits for the Service", "the Service waits for an address"},
		Object:   lint.Object{Kind: "Service", Name: "edge"},
		Location: lint.Location{File: "edge/templates/service.yaml", Line: 9, Snippet: "  type: {{ .Values.service.type }}"},
		Value:    lint.Setting{Key: "service.type", Location: lint.Location{File: "edge/values.yaml", Line: 31}},
		Related: []lint.Related{{
			Object: lint.Object{Kind: "DaemonSet", Name: "edge"}, Location: lint.Location{File: "edge/templates/pods.yaml"}, Note: "uses host ports",
		}},
		When:   lint.When{Helm: []string{"3.2.0-3.22.1"}, ValueSets: []string{"defaults"}},
		Causes: []lint.Cause{{Message: "Helm 4 does not wait for the address"}},
	}
}

func latentError() lint.Finding {
	return lint.Finding{
		Rule: "name/empty", Severity: lint.Error, Latent: true, Chart: "edge", Fingerprint: "f2",
		Message: "a ConfigMap has no name", Fix: "give it one", Symptom: "resource name may not be empty",
		Location: lint.Location{File: "edge/templates/map.yaml"},
		When:     lint.When{Helm: []string{"4.3.2"}, Set: []string{"a=true", "b[0]=it's"}, ReleaseName: "long"},
	}
}

func outcomeOf(findings ...lint.Finding) Outcome {
	return Outcome{FailCriteria: defaultCriteria, Report: &lint.Report{
		Version: 1, Findings: findings, Summary: lint.Summary{Charts: 1, ValueSets: 2, Renders: 3},
	}}
}

func written(t *testing.T, format Format, o Outcome) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decoded[T any](t *testing.T, format Format, o Outcome) T {
	t.Helper()
	unmarshal := json.Unmarshal
	if format == "junit" {
		unmarshal = xml.Unmarshal
	}
	var document T
	if err := unmarshal([]byte(written(t, format, o)), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

// saying has text wherever a chart has a say.
func saying(text string) Outcome {
	at := lint.Location{File: text, Line: 2, Snippet: text}
	object := lint.Object{Kind: text, Namespace: text, Name: text}
	f := lint.Finding{
		Rule: "name/empty", Severity: lint.Error, Message: text, Fix: text, Symptom: text, Chart: text, Release: text,
		Assumes: []string{text, text}, Steps: []string{text}, Object: object, Location: at,
		Value: lint.Setting{Key: text, Location: at}, Related: []lint.Related{{Object: object, Location: at, Note: text}},
		When:   lint.When{ValueSets: []string{text}, Set: []string{text}, ReleaseName: text},
		Causes: []lint.Cause{{Message: text, Location: at}},
	}
	latent := f
	latent.Latent = true
	o := outcomeOf(f, latent)
	o.Failure = errors.New(text)
	o.Report.Skipped = []lint.Skipped{{Chart: text, Reason: text}}
	o.Report.Unreached = []lint.Branch{{Location: at, Side: "else"}}
	return o
}

var ownAnnotation = regexp.MustCompile(`^::(error|notice) (title=chartguard [a-z ]+|file=[^:,]*(,line=2)?,title=name/empty)::`)

// obeyed returns a line that a terminal or a CI runner would act on, if there is one.
func obeyed(text string, ownAnnotations int) string {
	for line := range strings.SplitSeq(text, "\n") {
		isCommand := strings.HasPrefix(strings.TrimSpace(line), "::")
		if isCommand && ownAnnotations > 0 && ownAnnotation.MatchString(line) {
			ownAnnotations--
			isCommand = false
		}
		hasControl := strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) })
		if isCommand || hasControl || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
			return line
		}
	}
	return ""
}

func TestAChartsTextIsNeverObeyed(t *testing.T) {
	pieces := []string{"\n", "\r", " ", "\t", "\u00a0", "::", ":", "error", "#", "##[", "##vso[", "[", "%0A", ",",
		"\x1b[2J", "\u009b", "\x7f", "\x9b", "\u202e", "\u2028", "\x00", "```", "a"}
	harmless := func(picks []uint8) bool {
		var text string
		for _, pick := range picks[:min(len(picks), 8)] {
			text += pieces[int(pick)%len(pieces)]
		}
		var stderr strings.Builder
		Failure(&stderr, errors.New(text))
		lines := map[Format]string{"stderr": obeyed(stderr.String(), 0)}
		for _, format := range Formats() {
			lines[format] = obeyed(written(t, format, saying(text)), map[Format]int{"github": 4}[format])
		}
		for format, line := range lines {
			if line != "" {
				t.Errorf("%s turned %q into the line %q", format, text, line)
			}
		}
		return !t.Failed()
	}
	if err := quick.Check(harmless, &quick.Config{MaxCount: 500, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestOverlongTextIsCutOutsideJSON(t *testing.T) {
	for name, text := range map[string]string{"one line": strings.Repeat("é", 40_000), "many lines": strings.Repeat("line\n", 20_000)} {
		o := saying(text)
		for i := range o.Report.Findings {
			f := &o.Report.Findings[i]
			f.Location.File, f.Value, f.Related, f.Causes = "a.yaml", lint.Setting{}, nil, nil
		}
		for _, format := range slices.DeleteFunc(Formats(), func(format Format) bool { return format == JSON }) {
			if size := len(written(t, format, o)); size > 60_000 {
				t.Errorf("%s: %s has %d bytes", name, format, size)
			}
		}
	}
}

func TestFailCriteria(t *testing.T) {
	for _, test := range []struct {
		criteria lint.FailCriteria
		finding  lint.Finding
		fails    bool
	}{
		{defaultCriteria, lint.Finding{Severity: lint.Error}, true},
		{defaultCriteria, lint.Finding{Severity: lint.Warning}, true},
		{defaultCriteria, lint.Finding{Severity: lint.Note}, false},
		{defaultCriteria, lint.Finding{Severity: lint.Error, Latent: true}, false},
		{lint.FailCriteria{FailOn: lint.Error}, lint.Finding{Severity: lint.Warning}, false},
		{lint.FailCriteria{FailOn: lint.Error}, lint.Finding{Severity: lint.Error}, true},
		{lint.FailCriteria{FailOn: lint.Warning, Strict: true}, lint.Finding{Severity: lint.Warning, Latent: true}, true},
		{lint.FailCriteria{FailOn: lint.Warning, Strict: true}, lint.Finding{Severity: lint.Note, Latent: true}, false},
		{lint.FailCriteria{FailOn: lint.Never, Strict: true}, lint.Finding{Severity: lint.Error}, false},
	} {
		if got := test.criteria.Fails(test.finding); got != test.fails {
			t.Errorf("%+v on %s, latent %t: fails = %t", test.criteria, test.finding.Severity, test.finding.Latent, got)
		}
	}
}
