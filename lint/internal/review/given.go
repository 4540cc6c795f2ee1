package review

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

var (
	falseText  = lazy.Regexp(`(?i)^(false|no|off)$`)
	switchName = lazy.Regexp(`(?i)^(enabled?|create|disabled?)$`)
	// jinja matches a variable's name where Helm would have a dot, a dollar or a function with arguments.
	jinja    = lazy.Regexp(`\{\{\s*[A-Za-z_][\w.\[\]'"]*\s*(\|[^{}]*)?\}\}`)
	envsubst = lazy.Regexp(`\$\{[A-Z_][A-Z0-9_]*(:?[-=][^{}]*)?\}`)
	// helmWord matches the actions of Helm's that look like a Jinja variable.
	helmWord = lazy.Regexp(`^\{\{\s*(end|else|now|uuidv4|true|false|nil|dict|list|break|continue)\b`)
	// expandsItself matches the keys whose text goes to a program that may expand variables.
	expandsItself = lazy.Regexp(`(?i)env|arg|command|cmd|script|conf|opts|options|format|pattern|template|\.ini|flags|propert`)
)

// checkGiven checks the type and the text of each of the user's values.
func (r *reviewer) checkGiven(tree map[string]any, path model.Path) {
	for name, value := range tree {
		key := path.With(name)
		switch value := value.(type) {
		case map[string]any:
			fallback, _ := r.prepared.Default(key)
			if _, wantsList := fallback.([]any); wantsList && len(value) > 0 && r.uses().asked[key.Key()] && !r.hasHint(key, emulator.Inspected) {
				r.add("wrong-shape", key, "")
			} else {
				r.checkGiven(value, key)
			}
		case string:
			r.checkGivenText(key, value)
		}
	}
}

// checkGivenText finds a quoted "false" that a template takes for true, and a placeholder that another tool should
// have replaced.
func (r *reviewer) checkGivenText(key model.Path, text string) {
	if falseText().MatchString(text) && r.hasHint(key, emulator.Tested) && !r.hasHint(key, emulator.Compared) && !r.hasHint(key, emulator.Inspected) {
		fallback, _ := r.prepared.Default(key)
		if _, isSwitch := fallback.(bool); isSwitch || fallback == nil && switchName().MatchString(key[len(key)-1]) {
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
	plain := documented && !slices.ContainsFunc(key, expandsItself().MatchString)
	// Among other words, braces are more likely meant for the application, as in a legend or a script.
	plain = plain && !strings.Contains(envsubst().ReplaceAllString(jinja().ReplaceAllString(text, ""), ""), " ")
	if placeholder := jinja().FindString(text); placeholder != "" && !helmWord().MatchString(placeholder) && (plain || placeholder == text && strings.Contains(text, "_")) {
		r.add("placeholder", key, placeholder)
	} else if placeholder := envsubst().FindString(text); placeholder != "" && plain {
		name, _, _ := strings.Cut(strings.Trim(placeholder, "${}"), ":")
		r.add("placeholder", key, "${"+name+"}")
	}
}

// hasHint reports whether the emulator saw a template use a key in a given way.
func (r *reviewer) hasHint(key model.Path, kind emulator.HintKind) bool {
	return slices.ContainsFunc(r.rendered.Outputs, func(output *emulator.Output) bool {
		return slices.ContainsFunc(output.Hints, func(hint emulator.Hint) bool { return hint.Kind == kind && slices.Equal(hint.Path, key) })
	})
}
