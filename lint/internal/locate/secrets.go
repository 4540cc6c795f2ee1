package locate

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Secrets are the texts that a report must not show.
type Secrets struct {
	texts map[string]bool
	// keys holds the last names of the keys that feed a Secret, whatever their values.
	keys map[string]bool
	// valuesFiles holds, by their content, the values files and the renders that used them.
	valuesFiles map[string][]*render.Rendered
	shown       map[string]*shownFile
}

var (
	nameKey      = regexp.MustCompile(`(?i)override$|^name(space)?$|^existing`)
	writesSecret = regexp.MustCompile(`kind["']?:\s*["']?Secret\b`)
)

// shortestSecret is the least length of a text to redact. Redacting words such as "on" would garble the report.
const shortestSecret = 4

// canBeSecret reports whether a value is set and is not a boolean.
func canBeSecret(path model.Path, value any) bool {
	_, isBool := value.(bool)
	return len(path) > 0 && !isBool && value != nil && value != ""
}

// SecretsOf collects the data of the Secrets among items, and the values that feed a Secret or are named like one.
// The texts in known, such as placeholders that chartguard made up, are never treated as secrets.
func SecretsOf(renders []*render.Rendered, items []*timeline.Item, known []string) Secrets {
	s := Secrets{texts: map[string]bool{}, keys: map[string]bool{}, valuesFiles: map[string][]*render.Rendered{}, shown: map[string]*shownFile{}}
	public := map[string]bool{}
	for _, text := range known {
		public[text] = true
	}
	for _, item := range items {
		public[item.Name], public[item.Namespace] = true, true
		for _, value := range item.Labels {
			public[value] = true
		}
		if item.Is("Secret") {
			for _, entry := range item.Data() {
				s.texts[entry.Text] = true
			}
			// The encoded form is as secret, also where it does not decode or stringData overrides it.
			for _, written := range item.Get("data").Texts() {
				s.texts[written] = true
			}
		}
	}
	for _, rendered := range renders {
		if rendered != nil {
			s.addValues(rendered, public)
			s.addValuesFiles(rendered)
			s.addQuotedFragments(rendered.Faults)
		}
	}
	for _, text := range slices.Collect(maps.Keys(s.texts)) {
		if len(text) < shortestSecret || public[text] || slices.Contains([]string{"null", "true", "false"}, text) {
			delete(s.texts, text)
		} else {
			quoted := strconv.Quote(text)
			s.texts[quoted[1:len(quoted)-1]] = true
		}
	}
	return s
}

// addValues adds the values that are named like a secret, and those that a template put into a Secret.
func (s Secrets) addValues(rendered *render.Rendered, public map[string]bool) {
	values := rendered.Prepared.Values
	if values == nil {
		values = rendered.Prepared.Given
	}
	add := func(path model.Path, value any) {
		if canBeSecret(path, value) {
			if text := (manifest.Field{Value: value}).Text(); text != "" && !public[text] {
				s.texts[text], s.keys[path[len(path)-1]] = true, true
			}
		}
	}
	model.Walk(values, func(path model.Path, value any) {
		if !canBeSecret(path, value) {
			return
		}
		name, text := path[len(path)-1], manifest.Field{Value: value}.Text()
		if IsSecretValue(name, text) {
			add(path, value)
		} else if name == "value" {
			// An entry of env has its name beside its value.
			if variable, _ := path[:len(path)-1].With("name").Lookup(values); IsSecretValue(manifest.Field{Value: variable}.Text(), text) {
				s.texts[text] = true
			}
		}
		if strings.Contains(text, "@") {
			for _, match := range urlPassword.FindAllStringSubmatch(templateAction.ReplaceAllString(text, ""), -1) {
				s.texts[match[1]+match[2]] = true
			}
		}
	})
	for i, output := range slices.Concat(rendered.Failed, rendered.Outputs) {
		// A file that failed has no text, so all that it read may have been on its way into a Secret.
		failed := i < len(rendered.Failed) && writesSecret.Match(rendered.Prepared.Chart.Text(output.Path))
		if !failed && !writesSecret.MatchString(output.Text) {
			continue
		}
		data := secretData(output.Text)
		output.Reads(func(read emulator.Read) {
			value, _ := read.Path.Lookup(values)
			if _, isMap := value.(map[string]any); isMap && !read.Whole {
				return
			}
			model.Walk(value, func(inner model.Path, scalar any) {
				path := read.Path.With(inner...)
				if strings.Contains(data, manifest.Field{Value: scalar}.Text()) || failed && len(path) > 0 && !nameKey.MatchString(path[len(path)-1]) {
					add(path, scalar)
				}
			})
		})
	}
}

var quotedWord = regexp.MustCompile(`"([^"\s]+)"`)

// addQuotedFragments adds the parts of a secret that tpl quotes in its error when it cannot parse that secret.
func (s Secrets) addQuotedFragments(faults []render.Fault) {
	for _, text := range slices.Collect(maps.Keys(s.texts)) {
		for _, fault := range faults {
			for _, match := range quotedWord.FindAllStringSubmatch(fault.Cause, -1) {
				if strings.Contains(text, "{{") && strings.Contains(text, match[1]) {
					s.texts[match[1]] = true
				}
			}
		}
	}
}

var (
	dataSection = regexp.MustCompile(`(?m)^(data|stringData):.*(\n([ \t].*)?)*`)
	base64Run   = regexp.MustCompile(`[A-Za-z0-9+/]{4,}={0,2}`)
)

// secretData returns the data sections of a file's text, and what they decode to.
func secretData(text string) string {
	sections := strings.Join(dataSection.FindAllString(text, -1), "\n")
	var data bytes.Buffer
	data.WriteString(sections)
	for _, run := range base64Run.FindAllString(sections, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(run)
		data.Write(decoded)
	}
	return data.String()
}

// longSecret is the length from which a secret does not stand in a text by chance.
const longSecret = 3 * shortestSecret

// Redact replaces each long secret in a text, and each short one that stands there as a word.
func (s Secrets) Redact(text string) string { return s.redact(text, true) }

// RedactLong is for a key or a --set argument, in which a short secret, such as "redis" or "true",
// is more likely a word of the chart's own. Blanking that out would spoil a reproducer.
func (s Secrets) RedactLong(text string) string { return s.redact(text, false) }

func (s Secrets) redact(text string, shortToo bool) string {
	var present []string
	for secret := range s.texts {
		if strings.Contains(text, secret) {
			present = append(present, secret)
		}
	}
	slices.SortFunc(present, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, secret := range present {
		if len(secret) >= longSecret || shortToo && manifest.HasWord(text, secret) {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}

// MaskRandom hides the words of a name that another drawing of it does not share.
func MaskRandom(name, other string) string {
	words, others := strings.Split(name, "-"), strings.Split(other, "-")
	for i, word := range words {
		if i >= len(others) || word != others[i] {
			words[i] = strings.Repeat("*", len(word))
		}
	}
	return strings.Join(words, "-")
}
