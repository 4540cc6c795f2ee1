package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var helmAction = lazy.Regexp(`\{\{[^{}]*\.(Release\.[A-Z]|Values\.|Chart\.[A-Z])[^{}]*\}\}`)

// checkPrinted finds the values that reach a manifest in an unintended form: a large number with an exponent, a
// version that lost a digit, or a template action that nothing rendered.
func (r *reviewer) checkPrinted(tree map[string]any, byUser bool) {
	model.Walk(tree, func(key model.Path, value any) {
		problem, printed, detail := "", "", ""
		switch value := value.(type) {
		case float64:
			if (value >= 1e6 || value <= -1e6) && !r.isOnlyDumped(key) {
				problem, printed = "exponent", fmt.Sprint(value)
				detail = printed
			} else if _, given := key.Lookup(r.prepared.Given); given == byUser && r.isAlteredVersion(key, value) {
				r.add("altered", slices.Clone(key), fmt.Sprint(value))
			}
		case string:
			if strings.Contains(value, "{{") {
				problem, printed, detail = "unrendered", strings.TrimSpace(value), helmAction().FindString(value)
			}
		}
		if detail == "" || problem == "exponent" && !strings.Contains(printed, "e") {
			return
		}
		if _, given := key.Lookup(r.prepared.Given); given == byUser && r.reachesManifest(printed, detail) && r.uses().wasRead(key) {
			r.add(problem, slices.Clone(key), detail)
		}
	})
}

// isOnlyDumped reports whether a key reaches the manifests only through toYaml or its kin, which write a whole number in full.
func (r *reviewer) isOnlyDumped(path model.Path) (isDumped bool) {
	top := r.prepared.Chart.OutlineFor(path).Values
	for end := range path {
		isDumped = isDumped || top.Find(path[:end+1]).Has(outline.Dumped)
	}
	return isDumped && !top.Find(path).Has(outline.Printed|outline.AsText)
}

var versionName = lazy.Regexp(`(^|[_-])(?i:tag|version|revision|commit)$|(Tag|Version|Revision|Commit)$`)

// isAlteredVersion reports whether an unquoted version was read as a number and is printed differently, as 1.10
// becomes 1.1.
func (r *reviewer) isAlteredVersion(key model.Path, value float64) bool {
	if !versionName().MatchString(key[len(key)-1]) {
		return false
	}
	printed := fmt.Sprint(value)
	if written := r.locator.Written(r.prepared, key); written == "" || written == printed || !r.uses().wasRead(key) {
		return false
	}
	// A whole number can appear in any manifest by chance, so it counts only after a colon, as an image's tag.
	before := `:`
	if strings.Contains(printed, ".") {
		before = `[^\d.]`
	}
	alone := regexp.MustCompile(before + regexp.QuoteMeta(printed) + `([^\d.:]|$)`)
	for _, file := range r.files {
		for _, document := range file.Documents {
			if alone.MatchString(document.Text) {
				return true
			}
		}
	}
	return false
}

// reachesManifest reports whether a string in some object contains text. Only documents whose source contains part
// are searched. In JSON a number with an exponent is as good as any.
func (r *reviewer) reachesManifest(text, part string) bool {
	inJSON := regexp.MustCompile(`":\s*` + regexp.QuoteMeta(part) + `\s*([,}]|\n)`)
	for _, file := range r.files {
		for _, document := range file.Documents {
			// Those hand their values on to another chart, which may well render them.
			if slices.Contains([]string{"Application", "ApplicationSet", "HelmRelease"}, document.Kind) {
				continue
			}
			// PromQL reads a number with an exponent.
			if document.Kind == "PrometheusRule" && !strings.Contains(part, "{{") {
				continue
			}
			if count := strings.Count(document.Text, part); count > 0 && count > len(inJSON.FindAllString(document.Text, -1)) && hasText(document, text) {
				return true
			}
		}
	}
	return false
}

// checkGoSyntax finds the maps, lists and nils that a template prints as Go does, and that end up in a field.
func (r *reviewer) checkGoSyntax() {
	for _, output := range r.rendered.Outputs {
		for _, hint := range output.Hints {
			if hint.Kind == emulator.GoSyntax {
				r.findGoSyntax(output.Name, hint.Text)
			}
		}
	}
}

func (r *reviewer) findGoSyntax(name, printed string) {
	at := slices.IndexFunc(r.files, func(file timeline.File) bool { return file.Name == name })
	if at < 0 {
		return
	}
	// YAML reads [a b] as a list of one text.
	inField := strings.TrimSuffix(strings.TrimPrefix(printed, "["), "]")
	form := map[byte]string{'m': "a map", '[': "a list", '<': "nil", '%': "a value that does not suit printf"}[printed[0]]
	if strings.HasSuffix(printed, "(<nil>)") {
		form = "nil"
	}
	for _, document := range r.files[at].Documents {
		before, _, found := strings.Cut(document.Text, printed)
		if !found || !hasText(document, inField) {
			continue
		}
		location, origin := r.locator.Line(r.rendered, &r.files[at], document.Offset+1+strings.Count(before, "\n"))
		problem := facts.ValueProblem{Problem: "go-syntax", Place: facts.Place{File: location.File, Line: location.Line}, Detail: form}
		for _, key := range origin.Values {
			if value, _ := key.Lookup(r.prepared.Values); value == nil && form == "nil" || fmt.Sprint(value) == printed {
				problem.Key = key.Key()
				_, problem.Documented = r.prepared.Default(key)
			}
		}
		if !slices.Contains(r.found, problem) {
			r.found = append(r.found, problem)
		}
	}
}

// hasText reports whether a string in one of a document's objects contains a text.
func hasText(document manifest.Document, text string) (found bool) {
	for _, object := range document.Objects {
		model.Walk(object.Body, func(_ model.Path, value any) {
			content, _ := value.(string)
			found = found || strings.Contains(content, text)
		})
	}
	return found
}
