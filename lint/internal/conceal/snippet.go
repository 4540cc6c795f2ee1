package conceal

import (
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/secret"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// longestSnippet is in bytes.
const longestSnippet = 200

// shownFile is what each snippet of one file needs to know of it.
type shownFile struct {
	lines                  []string
	writesSecret, isValues bool
}

// snippets is what a step knows of its files.
type snippets struct {
	// keys holds the texts of its secret values, by their last names.
	keys map[string][]string
	// valuesFiles holds the content of each of its values files.
	valuesFiles map[string]bool
	unreadNames func() map[string]bool
	shown       map[string]*shownFile
}

func newSnippets(o *origins, rendered *render.Rendered) *snippets {
	s := &snippets{map[string][]string{}, map[string]bool{}, sync.OnceValue(func() map[string]bool { return unreadNames(rendered) }), map[string]*shownFile{}}
	for _, found := range []secret.Values{o.secrets, o.private} {
		for value := range found {
			s.keys[value.Name] = append(s.keys[value.Name], secret.Text(value.Scalar))
		}
	}
	if rendered != nil {
		for _, file := range rendered.Prepared.Overrides.Files() {
			s.valuesFiles[string(file.Data)] = true
		}
		for _, defaults := range rendered.Prepared.DefaultsFiles() {
			s.valuesFiles[string(defaults.File.Data)] = true
		}
	}
	return s
}

func (s *snippets) fileOf(content []byte) *shownFile {
	if s.shown[string(content)] == nil {
		text := textfile.Decode(content)
		s.shown[string(content)] = &shownFile{strings.Split(text, "\n"), writesSecret().MatchString(text), s.valuesFiles[string(content)]}
	}
	return s.shown[string(content)]
}

// snippet returns a line of a template, a manifest or a values file, or "" if it might hold a secret.
// It goes by the text and its indentation, because the file need not be valid YAML. A wrong guess costs one line of
// context, so it also leaves out what only resembles a secret.
func (s *step) snippet(content []byte, line int) string {
	if s.snippets == nil {
		s.snippets = newSnippets(s.origins, s.own.Rendered)
	}
	file := s.snippets.fileOf(content)
	lines := file.lines
	if line < 1 || line > len(lines) {
		return ""
	}
	index := line - 1
	snippet := strings.TrimRight(lines[index], " \t\r")
	literal := withoutActions(snippet)
	if len(snippet) > longestSnippet || file.writesSecret && inDataSection(lines[:line]) || secret.HoldsCredential(templateAction().ReplaceAllString(snippet, "$${filled}")) ||
		assignsSecret(literal) || isSecretEnvValue(lines, index) || underSecretKey(lines, index) {
		return ""
	}
	// A block of text in the values is often a whole config file or a key, in a syntax that is not known here.
	if file.isValues && yamlpos.InBlockScalar(lines, index) {
		return ""
	}
	// Each entry of env has the key "value", so that name alone says nothing.
	isSecret := func(name string) bool {
		return file.isValues && slices.ContainsFunc(s.snippets.keys[name], func(text string) bool { return name != "value" || strings.Contains(snippet, text) })
	}
	isPrivate := func(name string) bool { return isSecret(name) || file.isValues && s.snippets.unreadNames()[name] }
	for _, pair := range pairsOn(literal) {
		if isSecret(pair.key) || pair.value != "" && (secret.MayName(pair.key) || isPrivate(pair.key)) {
			return ""
		}
	}
	if parents := enclosingKeys(lines, index); len(pairsOn(literal)) == 0 && len(parents) > 0 && isPrivate(parents[0]) {
		return ""
	}
	return snippet
}

var (
	templateAction = lazy.Regexp(`\{\{.*?\}\}`)
	defaultText    = lazy.Regexp(`\bdefault +"([^"]*)"`)
	keyOnLine      = lazy.Regexp(`([\w.-]+)["']?\s*:`)
	// assignment matches NAME=value and --name value, as in a command, a connection string or a properties file.
	assignment = lazy.Regexp(`([\w.-]+) *= *["']?[^\s"'$]|--([\w.-]+) +["']?[^\s"'$-]`)
	// harmless matches what can be no secret: nothing, a switch, or a number no longer than a port.
	harmless      = lazy.Regexp(`^(|true|false|null|~|\{\}|\[\]|\d{1,5})$`)
	topLevelField = lazy.Regexp(`^\s*(data|stringData|metadata|kind|spec|apiVersion|type):`)
)

// withoutActions removes the template actions of a line, but for the texts that they give to `default`.
func withoutActions(line string) string {
	return templateAction().ReplaceAllStringFunc(line, func(action string) string {
		if match := defaultText().FindStringSubmatch(action); match != nil {
			return match[1]
		}
		return ""
	})
}

// pair is a key with the rest of its line. The value is "" if that is harmless.
type pair struct{ key, value string }

// pairsOn returns each key of a line, including those in a flow map or a comment.
func pairsOn(line string) []pair {
	var pairs []pair
	for _, at := range keyOnLine().FindAllStringSubmatchIndex(line, -1) {
		pairs = append(pairs, pair{line[at[2]:at[3]], unlessHarmless(line[at[1]:])})
	}
	return pairs
}

func unlessHarmless(value string) string {
	if value = strings.Trim(value, " \t\r\"'"); harmless().MatchString(value) {
		return ""
	}
	return value
}

func assignsSecret(line string) bool {
	return slices.ContainsFunc(assignment().FindAllStringSubmatch(line, -1), func(match []string) bool { return secret.MayName(match[1] + match[2]) })
}

// indentOf counts the dash of a list's item as indentation, so that all keys of the item are at one depth.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }

// hasContent is false for the lines that take no part in the nesting: blank ones, comments and bare actions.
func hasContent(line string) bool {
	line = strings.TrimSpace(templateAction().ReplaceAllString(line, ""))
	return line != "" && line[0] != '#'
}

// enclosingKeys returns the keys under which a line is indented, innermost first.
func enclosingKeys(lines []string, index int) []string {
	var keys []string
	for at := parentLine(lines, index); at >= 0; at = parentLine(lines, at) {
		if match := keyOnLine().FindStringSubmatch(lines[at]); match != nil {
			keys = append(keys, match[1])
		}
	}
	return keys
}

// underSecretKey reports whether a line holds a value somewhere below a key such as "password" or "secrets".
func underSecretKey(lines []string, index int) bool {
	value := strings.TrimLeft(withoutActions(lines[index]), " -")
	if pairs := pairsOn(value); len(pairs) > 0 && !yamlpos.InBlockScalar(lines, index) {
		if len(pairs) == 1 && secret.IsProperty(pairs[0].key) {
			return false
		}
		value = pairs[0].value
	}
	return unlessHarmless(value) != "" && slices.ContainsFunc(enclosingKeys(lines, index), secret.MayName)
}

var nameField = lazy.Regexp(`\b(?:name|key)["']?\s*:\s*["']?([\w.-]+)`)

// isSecretEnvValue reports whether a line holds the value of a pair such as {name: DB_PASSWORD, value: ...}.
func isSecretEnvValue(lines []string, index int) bool {
	if !slices.ContainsFunc(pairsOn(withoutActions(lines[index])), func(p pair) bool { return p.key == "value" && p.value != "" }) {
		// The value may also stand on lines of its own, below its key.
		parent := parentLine(lines, index)
		if parent < 0 || !strings.HasPrefix(strings.TrimLeft(lines[parent], " -"), "value:") || !hasContent(lines[index]) {
			return false
		}
		index = parent
	}
	for _, line := range sameMap(lines, index) {
		for _, match := range nameField().FindAllStringSubmatch(line, -1) {
			if secret.MayName(match[1]) {
				return true
			}
		}
	}
	return false
}

// parentLine returns the index of the nearest line above that is indented less, or -1.
func parentLine(lines []string, index int) int {
	indent := indentOf(lines[index])
	for above := index - 1; above >= 0 && indent > 0; above-- {
		if indentOf(lines[above]) < indent && hasContent(lines[above]) {
			return above
		}
	}
	return -1
}

// sameMap returns the lines of the map, or of the list's item, in which a line stands.
func sameMap(lines []string, index int) []string {
	depth := indentOf(lines[index])
	isOutside := func(line string) bool { return hasContent(line) && indentOf(line) < depth }
	startsItem := func(line string) bool { return indentOf(line) == depth && strings.Contains(line[:depth], "-") }
	start, end := index, index+1
	for start > 0 && !startsItem(lines[start]) && !isOutside(lines[start-1]) {
		start--
	}
	for end < len(lines) && !startsItem(lines[end]) && !isOutside(lines[end]) {
		end++
	}
	return lines[start:end]
}

// inDataSection reports whether the last of some lines stands under a manifest's data or stringData.
func inDataSection(lines []string) bool {
	for _, line := range slices.Backward(lines) {
		if match := topLevelField().FindStringSubmatch(line); match != nil && (line[0] != ' ' || strings.HasSuffix(match[1], "ata")) {
			return match[1] == "data" || match[1] == "stringData"
		}
	}
	return false
}
