package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

var helmAction = regexp.MustCompile(`\{\{[^{}]*\.(Release\.[A-Z]|Values\.|Chart\.[A-Z])[^{}]*\}\}`)

// checkPrinted finds the values that reach a manifest in an unintended form: a large number with an exponent, a
// version that lost a digit, or a template action that nothing rendered.
func (r *reviewer) checkPrinted(tree map[string]any, byUser bool) {
	model.Walk(tree, func(key model.Path, value any) {
		problem, printed, detail := "", "", ""
		switch value := value.(type) {
		case float64:
			if value >= 1e6 || value <= -1e6 {
				problem, printed = "exponent", fmt.Sprint(value)
				detail = printed
			} else if _, given := key.Lookup(r.prepared.Given); given == byUser && r.isAlteredVersion(key, value) {
				r.add("altered", slices.Clone(key), fmt.Sprint(value))
			}
		case string:
			if strings.Contains(value, "{{") {
				problem, printed, detail = "unrendered", strings.TrimSpace(value), helmAction.FindString(value)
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

var versionName = regexp.MustCompile(`(^|[_-])(?i:tag|version|revision|commit)$|(Tag|Version|Revision|Commit)$`)

// isAlteredVersion reports whether an unquoted version was read as a number and is printed differently, as 1.10
// becomes 1.1.
func (r *reviewer) isAlteredVersion(key model.Path, value float64) bool {
	if !versionName.MatchString(key[len(key)-1]) {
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
// are searched.
func (r *reviewer) reachesManifest(text, part string) bool {
	found := false
	for _, file := range r.files {
		for _, document := range file.Documents {
			if !found && strings.Contains(document.Text, part) {
				for _, object := range document.Objects {
					model.Walk(object.Body, func(_ model.Path, value any) {
						content, _ := value.(string)
						found = found || strings.Contains(content, text)
					})
				}
			}
		}
	}
	return found
}
