package values

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

// unquotedPlaceholder matches a value that YAML takes for a map inside a map, or a line of Jinja.
var unquotedPlaceholder = lazy.Regexp(`^\s*(?:(?:-\s+)?[^#"'\s][^#"']*:\s+|-\s+)?(\{\{.*?\}\}|\{%.*?%\})`)

// Explain says in plain words why Helm cannot read a values file, and on which line.
// It quotes nothing from the file but a placeholder, since the file may hold secrets.
func Explain(file model.File, err error) *model.InputError {
	text := textfile.Decode(file.Data)
	lines := strings.Split(text, "\n")
	at := func(line int, cause string) *model.InputError {
		return &model.InputError{Location: file.Locate(line), Cause: cause}
	}
	switch {
	case isUTF16(file.Data) && yamlpos.Valid(text):
		return at(0, "the file is UTF-16, which Helm 4 cannot read; save it as UTF-8")
	case bytes.IndexByte(file.Data, 0) >= 0 && !isUTF16(file.Data):
		return at(0, "the file holds NUL bytes, as UTF-16 without a byte order mark does; save it as UTF-8")
	case strings.Contains(err.Error(), "Go value of type map"):
		return at(0, "the file must hold a map of keys at its top")
	}
	line, cause := yamlpos.Fault(text, err)
	for i, content := range lines {
		match := unquotedPlaceholder().FindStringSubmatch(content)
		if match != nil && (line == 0 || i+1 >= line-1 && i+1 <= line+1) && !yamlpos.InBlockScalar(lines, i) {
			return at(i+1, "the placeholder "+match[1]+" was never filled in, and YAML reads its braces as a map")
		}
	}
	for i := max(line-1, 0); line > 0 && i < min(line+1, len(lines)); i++ {
		if indent := lines[i][:len(lines[i])-len(strings.TrimLeft(lines[i], " \t"))]; strings.Contains(indent, "\t") {
			return at(i+1, "the line is indented with a tab, and YAML takes only spaces")
		}
	}
	for i := max(line-2, 0); i < min(line, len(lines)); i++ {
		if strings.ContainsRune(lines[i], '\u00a0') {
			return at(i+1, "the line has a no-break space, as text copied from a page often does, and YAML takes only plain ones")
		}
	}
	return at(line, cause)
}

// explainMarker returns the fault if Helm 4 failed because of the way it splits a file at "---", or else nil.
func explainMarker(file model.File, err error) *model.InputError {
	_, badMarker := errors.AsType[utilyaml.YAMLSyntaxError](err)
	inHeader := true
	for i, line := range strings.Split(string(file.Data), "\n") {
		cause := ""
		switch content := strings.TrimSpace(line); {
		case badMarker && isMarkerWithContent(line):
			cause = `Helm 4 takes only a comment after "---" at the start of a line; move the rest to the next line`
		case !badMarker && inHeader && (strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG ")):
			cause = `Helm 4 splits the file at "---", which cuts this directive off from its document; delete the line`
		case content != "" && content[0] != '#':
			inHeader = false
		}
		if cause != "" {
			return &model.InputError{Location: file.Locate(i + 1), Cause: cause}
		}
	}
	return nil
}

var quotedText = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

// explainFlag leaves out what Helm quotes from behind the first "=", since a comma in a secret makes the rest a key.
func explainFlag(flag, argument string, err error) error {
	key, _, hasValue := strings.Cut(argument, "=")
	if !hasValue || !quotedText().MatchString(err.Error()) || strings.HasPrefix(strings.TrimSpace(key), "{") {
		return fmt.Errorf("cannot parse %s: %w", flag, err)
	}
	cause := quotedText().ReplaceAllString(err.Error(), `"..."`)
	if strings.Contains(argument, ",") {
		cause += `; a comma in a value needs a backslash before it`
	}
	return fmt.Errorf("cannot parse %s %s=...: %s", flag, key, cause)
}
