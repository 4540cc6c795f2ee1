// Package review compares the values of a render with what the templates did with them,
// and finds the keys that do not do what they seem to.
package review

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Scope says whose keys are reviewed.
type Scope uint8

// The scopes, each of which includes those before it.
const (
	// Templates covers only what a template does wrong, whoever set the key.
	Templates Scope = iota
	// Given covers the user's keys.
	Given
	// Defaults covers the chart's own values.yaml.
	Defaults
)

type reviewer struct {
	rendered *render.Rendered
	prepared *render.Prepared
	files    []timeline.File
	locator  *locate.Locator
	usage    *usage
	found    []facts.ValueProblem
}

// Settings reviews a render that succeeded, whose parsed files are given. Its result is in a stable order.
func Settings(rendered *render.Rendered, files []timeline.File, scope Scope, locator *locate.Locator) []facts.ValueProblem {
	r := &reviewer{rendered: rendered, prepared: rendered.Prepared, files: files, locator: locator}
	r.swallowed()
	if scope >= Given {
		for _, file := range r.prepared.Overrides.Files() {
			r.repeated(file, true)
		}
		r.given(r.prepared.Given, nil)
		r.printed(r.prepared.Given, true)
		r.unreadKeys()
	}
	if own := r.prepared.DefaultsFiles()[0]; scope >= Defaults {
		r.repeated(own.File, false)
		r.printed(r.prepared.Values, false)
		r.unusedDefaults(own)
	}
	slices.SortStableFunc(r.found, func(a, b facts.ValueProblem) int {
		return cmp.Or(strings.Compare(a.Problem, b.Problem), strings.Compare(a.Key, b.Key))
	})
	return r.found
}

// add records a problem at the place that sets the key or, for a flag, at the chart's values.yaml.
func (r *reviewer) add(problem string, key model.Path, detail string) *facts.ValueProblem {
	location := r.locator.Value(r.prepared, key).Location
	_, byUser := key.Lookup(r.prepared.Given)
	r.found = append(r.found, facts.ValueProblem{
		Problem: problem, Key: key.Key(), ByUser: byUser, Detail: detail,
		Place: facts.Place{File: cmp.Or(location.File, r.prepared.DefaultsFiles()[0].File.Path, r.prepared.Chart.Path), Line: location.Line},
	})
	return &r.found[len(r.found)-1]
}

func (r *reviewer) swallowed() {
	for _, output := range r.rendered.Outputs {
		for _, hint := range output.Hints {
			if hint.Kind != emulator.Swallowed {
				continue
			}
			// A false among the defaults may well mean "as the other key says".
			if _, byUser := hint.Path.Lookup(r.prepared.Given); byUser || hint.Text == "" {
				place := facts.Place{File: hint.Site.Path, Line: hint.Site.Line}
				r.found = append(r.found, facts.ValueProblem{Problem: "swallowed", Key: hint.Key, Place: place, ByUser: byUser})
			}
		}
	}
}

func (r *reviewer) repeated(file model.File, byUser bool) {
	for _, repeat := range r.locator.Tree(file.Data).Repeats() {
		if repeat.Loses {
			first, last := values.Locate(file, repeat.First), values.Locate(file, repeat.Line)
			r.found = append(r.found, facts.ValueProblem{
				Problem: "repeated", Key: repeat.Path.Key(), ByUser: byUser,
				Place: facts.Place{File: last.File, Line: last.Line}, Detail: strconv.Itoa(first.Line),
			})
		}
	}
}

var (
	falseText  = regexp.MustCompile(`(?i)^(false|no|off)$`)
	switchName = regexp.MustCompile(`(?i)^(enabled?|create|disabled?)$`)
	// jinja matches a variable's name where Helm would have a dot, a dollar or a function with arguments.
	jinja    = regexp.MustCompile(`\{\{\s*[A-Za-z_][\w.\[\]'"]*\s*(\|[^{}]*)?\}\}`)
	envsubst = regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*(:?[-=][^{}]*)?\}`)
	// helmWord holds what can stand alone in an action of Helm's.
	helmWord = regexp.MustCompile(`^\{\{\s*(end|else|now|uuidv4|true|false|nil|dict|list|break|continue)\b`)
	// expandsItself matches the keys whose text goes to a program that may expand variables.
	expandsItself = regexp.MustCompile(`(?i)env|arg|command|cmd|script|conf|opts|options|format|pattern|template|\.ini|flags|propert`)
)

// given checks the type and the text of each of the user's values.
func (r *reviewer) given(tree map[string]any, path model.Path) {
	for name, value := range tree {
		key := path.With(name)
		switch value := value.(type) {
		case map[string]any:
			fallback, _ := r.prepared.Default(key)
			if _, wantsList := fallback.([]any); wantsList && len(value) > 0 && r.uses().asked[key.Key()] && !r.hinted(key, emulator.Inspected) {
				r.add("wrong-shape", key, "")
			} else {
				r.given(value, key)
			}
		case string:
			r.givenText(key, value)
		}
	}
}

func (r *reviewer) givenText(key model.Path, text string) {
	if falseText.MatchString(text) && r.hinted(key, emulator.Tested) && !r.hinted(key, emulator.Compared) && !r.hinted(key, emulator.Inspected) {
		fallback, _ := r.prepared.Default(key)
		if _, isSwitch := fallback.(bool); isSwitch || fallback == nil && switchName.MatchString(key[len(key)-1]) {
			r.add("quoted-boolean", key, text)
		}
	}
	if strings.Contains(text, "\n") || !strings.Contains(text, "{") {
		return
	}
	fallback, documented := r.prepared.Default(key)
	if known, _ := fallback.(string); strings.Contains(known, "{") {
		return
	}
	plain := documented && !slices.ContainsFunc(key, expandsItself.MatchString)
	// Among other words, braces are more likely meant for the application, as in a legend or a script.
	plain = plain && !strings.Contains(envsubst.ReplaceAllString(jinja.ReplaceAllString(text, ""), ""), " ")
	if placeholder := jinja.FindString(text); placeholder != "" && !helmWord.MatchString(placeholder) && (plain || placeholder == text && strings.Contains(text, "_")) {
		r.add("placeholder", key, placeholder)
	} else if placeholder := envsubst.FindString(text); placeholder != "" && plain {
		name, _, _ := strings.Cut(strings.Trim(placeholder, "${}"), ":")
		r.add("placeholder", key, "${"+name+"}")
	}
}

func (r *reviewer) hinted(key model.Path, kind emulator.HintKind) bool {
	return slices.ContainsFunc(r.rendered.Outputs, func(output *emulator.Output) bool {
		return slices.ContainsFunc(output.Hints, func(hint emulator.Hint) bool { return hint.Kind == kind && slices.Equal(hint.Path, key) })
	})
}
