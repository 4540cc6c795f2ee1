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
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Secrets are the texts that a report must not show.
type Secrets struct {
	texts map[string]bool
	// keys holds the last names of the keys that feed a Secret, whatever their values.
	keys map[string]bool
}

var (
	secretKey    = regexp.MustCompile(`(?i)passw|passphrase|token|secret|credential|apikey|api_key|private|accesskey|^key$|^pass$|^pwd$|dsn$`)
	referenceKey = regexp.MustCompile(`(?i)existing|name$|ref$|path$|file$|keys?\.|(password|token|secret)key$|enabled?$|^create|^use`)
	nameKey      = regexp.MustCompile(`(?i)override$|^name(space)?$|^existing`)
	writesSecret = regexp.MustCompile(`kind["']?:\s*["']?Secret\b`)
	keyOnLine    = regexp.MustCompile(`([\w.-]+)["']?\s*:\s*\S`)
)

// shortestSecret keeps words such as "on" in the report.
const shortestSecret = 4

// looksSecret reports whether a key's name says that its value is a secret, and not the name of one.
func looksSecret(name string) bool {
	return secretKey.MatchString(name) && !referenceKey.MatchString(name)
}

// canBeSecret leaves out the values that are unset or switches.
func canBeSecret(path model.Path, value any) bool {
	_, isBool := value.(bool)
	return len(path) > 0 && !isBool && value != nil && value != ""
}

// SecretsOf collects the data of the Secrets among items, and the values that feed a Secret or are named like one.
// The texts in known are no secret.
func SecretsOf(renders []*render.Rendered, items []*timeline.Item, known []string) Secrets {
	s := Secrets{map[string]bool{}, map[string]bool{}}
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
			for _, section := range []string{"data", "stringData"} {
				for _, value := range item.Get(section).Texts() {
					decoded, _ := base64.StdEncoding.DecodeString(value)
					s.texts[value], s.texts[string(decoded)] = true, true
				}
			}
		}
	}
	for _, rendered := range renders {
		if rendered != nil {
			s.addValues(rendered, public)
			s.addEchoes(rendered.Faults)
		}
	}
	for _, text := range slices.Collect(maps.Keys(s.texts)) {
		if len(text) < shortestSecret || public[text] {
			delete(s.texts, text)
		} else {
			quoted := strconv.Quote(text)
			s.texts[quoted[1:len(quoted)-1]] = true
		}
	}
	return s
}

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
		if canBeSecret(path, value) && looksSecret(path[len(path)-1]) {
			add(path, value)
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

// addEchoes adds the parts of a secret that tpl quotes when it cannot parse one.
func (s Secrets) addEchoes(faults []render.Fault) {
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

// Redact replaces each secret that stands in a text as a word.
func (s Secrets) Redact(text string) string {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, secret := range slices.SortedFunc(maps.Keys(s.texts), longestFirst) {
		// A short one may be a part of an innocent name; a long one is not there by chance.
		if manifest.HasWord(text, secret) || len(secret) >= 3*shortestSecret {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}

// longestSnippet is in bytes.
const longestSnippet = 200

// Snippet returns a line of a file, or "" if it might hold a secret.
func (s Secrets) Snippet(content []byte, line int) string {
	text := yamlpos.Text(content)
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	snippet := strings.TrimRight(lines[line-1], " \t\r")
	if len(snippet) > longestSnippet || s.Redact(snippet) != snippet {
		return ""
	}
	literal := action.ReplaceAllString(snippet, "")
	for _, match := range keyOnLine.FindAllStringSubmatch(literal, -1) {
		if s.keys[match[1]] && literal == snippet || looksSecret(match[1]) && !bareKey.MatchString(literal) {
			return ""
		}
	}
	if writesSecret.MatchString(text) && underData(lines[:line]) {
		return ""
	}
	return snippet
}

var (
	action  = regexp.MustCompile(`\{\{.*?\}\}`)
	bareKey = regexp.MustCompile(`:[\s"']*$`)
	section = regexp.MustCompile(`^\s*(data|stringData|metadata|kind|spec|apiVersion|type):`)
)

// underData reports whether the last of some lines stands in a data section.
func underData(lines []string) bool {
	for _, line := range slices.Backward(lines) {
		if match := section.FindStringSubmatch(line); match != nil && (line[0] != ' ' || strings.HasSuffix(match[1], "ata")) {
			return match[1] == "data" || match[1] == "stringData"
		}
	}
	return false
}
