package locate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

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
	literal := templateAction.ReplaceAllString(snippet, "")
	for _, match := range keyOnLine.FindAllStringSubmatch(literal, -1) {
		if s.keys[match[1]] && literal == snippet || isSecretName(match[1]) && !bareKey.MatchString(literal) {
			return ""
		}
	}
	if writesSecret.MatchString(text) && inDataSection(lines[:line]) {
		return ""
	}
	return snippet
}

var (
	templateAction = regexp.MustCompile(`\{\{.*?\}\}`)
	bareKey        = regexp.MustCompile(`:[\s"']*$`)
	topLevelField  = regexp.MustCompile(`^\s*(data|stringData|metadata|kind|spec|apiVersion|type):`)
)

// inDataSection reports whether the last of some lines stands in a data section.
func inDataSection(lines []string) bool {
	for _, line := range slices.Backward(lines) {
		if match := topLevelField.FindStringSubmatch(line); match != nil && (line[0] != ' ' || strings.HasSuffix(match[1], "ata")) {
			return match[1] == "data" || match[1] == "stringData"
		}
	}
	return false
}
