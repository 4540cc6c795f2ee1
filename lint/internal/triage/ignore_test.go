package triage

import (
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
)

const (
	ignoredTemplate = "charts/shop/charts/db-1.2.0.tgz/db/templates/pod.yaml"
	ignoredPartial  = "charts/shop/templates/_pod.tpl"
)

func resultToIgnore(comments ...model.Directive) model.Result {
	return model.Result{Directives: comments, Findings: []model.Sourced{{Template: ignoredTemplate, Finding: model.Finding{
		Rule: "a/b", Severity: model.Warning, Chart: "charts/shop", Fingerprint: "f",
		Object: model.Object{Kind: "Pod", Name: "demo-db"}, Location: model.Location{File: ignoredPartial, Line: 2},
	}}}}
}

func TestLevels(t *testing.T) {
	for level, want := range map[model.Severity]int{model.Error: 1, model.Note: 1, config.Off: 0} {
		kept := NewFilter(&config.Config{Levels: []config.Level{{Rule: "a/b", Severity: level}}}).Apply(resultToIgnore())
		if len(kept) != want || want > 0 && kept[0].Finding.Severity != level {
			t.Errorf("%s: got %+v", level, kept)
		}
	}
}

func TestConfigIgnores(t *testing.T) {
	for ignore, hides := range map[config.Ignore]bool{
		{Rule: "a/b"}:                                 true,
		{Rule: "a/c"}:                                 false,
		{Rule: "a/b", Chart: "charts/shop"}:           true,
		{Rule: "a/b", Chart: "charts/sho"}:            false,
		{Rule: "a/b", Chart: "charts/*/charts/db"}:    true,
		{Rule: "a/b", Chart: "charts/shop/charts/mq"}: false,
		{Rule: "a/b", Kind: "pod", Name: "*-db"}:      true,
		{Rule: "a/b", Kind: "Pod", Name: "db"}:        false,
		{Rule: "a/b", Kind: "Job", Name: "demo-db"}:   false,
	} {
		filter := NewFilter(&config.Config{Ignores: []config.Ignore{ignore, ignore}})
		kept := filter.Apply(resultToIgnore())
		unused := filter.UnusedIgnores(Coverage{Whole: true})
		if (len(kept) == 0) != hides || (len(filter.Dropped) == 1) != hides || (len(unused) == 0) != hides {
			t.Errorf("%+v: kept %d, unused %d", ignore, len(kept), len(unused))
		}
	}
}

func TestIgnoreComments(t *testing.T) {
	for _, test := range []struct {
		file, text string
		hides      bool
		// reported is a part of the message about the comment.
		reported string
	}{
		{ignoredPartial, "# chartguard:ignore a/b why\n", true, ""},
		{ignoredPartial, "\na: b # chartguard:ignore a/b why", true, ""},
		{ignoredPartial, "\n\n# chartguard:ignore-file a/b why", true, ""},
		{ignoredTemplate, "# chartguard:ignore-file a/b why", true, ""},
		{ignoredTemplate, "# chartguard:ignore a/b a subchart's own affair\n", false, ""},
		{ignoredPartial, "a: b # chartguard:ignore a/b why\n", false, "matches no finding"},
		{ignoredPartial, "# chartguard:ignore a/b\n", false, "gives no reason"},
		{ignoredPartial, "# chartguard:ignore a/x why\n", false, `unknown rule "a/x"`},
		{ignoredPartial, "# chartguard:ignore\n", false, "names no rule"},
	} {
		filter := NewFilter(&config.Config{})
		comments := Directives(model.File{Path: test.file, Data: []byte(test.text)})
		kept := filter.Apply(resultToIgnore(comments...))
		var reported string
		for _, finding := range filter.UnusedComments("charts/shop", comments, []string{"a/b"}, Coverage{Whole: true}) {
			reported += finding.Message
		}
		if (len(kept) == 0) != test.hides || !strings.Contains(reported, test.reported) || test.reported == "" && reported != "" {
			t.Errorf("%q: kept %d, reported %q", test.text, len(kept), reported)
		}
	}
}

func TestIgnoresAreUnusedOnlyIfTheRunCouldUseThem(t *testing.T) {
	filter := NewFilter(&config.Config{
		Levels: []config.Level{{Rule: "a/off", Severity: config.Off}},
		Ignores: []config.Ignore{
			{Rule: "a/b", Line: 1}, {Rule: "a/b", Chart: "one", Line: 2}, {Rule: "a/b", Chart: "two", Line: 3}, {Rule: "a/off", Line: 4},
		},
	})
	for want, coverage := range map[int]Coverage{0: {}, 1: {Charts: []string{"one"}}, 3: {Whole: true}} {
		if got := Order(filter.UnusedIgnores(coverage)); len(got) != want {
			t.Errorf("%+v: got %+v", coverage, got)
		}
	}
}
