package emulator

import (
	"encoding/json"
	"strings"

	"github.com/BurntSushi/toml"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// addEncodings adds Helm's conversions. Those without "must" never fail: an encoder gives an
// empty text, and a decoder puts the error in its result.
func (t functionTable) addEncodings() {
	lenient := func(encode func(any) (string, error)) func(any) string {
		return func(value any) string {
			text, _ := encode(value)
			return text
		}
	}
	t.add("toYaml", lenient(encodeYAML))
	t.add("mustToYaml", encodeYAML)
	t.add("toYamlPretty", lenient(func(value any) (string, error) { return encodeYAMLv3(value, false) }))
	t.add("toJson", lenient(encodeJSON))
	t.add("mustToToml", encodeTOML)
	t.add("toToml", func(value any) string {
		text, err := encodeTOML(value)
		if err != nil {
			return err.Error()
		}
		return text
	})
	decodeYAML := func(data []byte, into any) error { return yaml.Unmarshal(data, into) }
	t.add("fromYaml", mapDecoder(decodeYAML))
	t.add("fromJson", mapDecoder(json.Unmarshal))
	t.add("fromToml", mapDecoder(toml.Unmarshal))
	t.add("fromYamlArray", listDecoder(decodeYAML))
	t.add("fromJsonArray", listDecoder(json.Unmarshal))

	t.wrap("toYaml", toYAML)
	t.wrap("fromYaml", func(m *machine, a []any, inner runner) any {
		type yamlText string
		if text := a[0].(string); m.request.YAML != nil && len(text) > largeYAML {
			if document, ok := m.request.YAML.Decode(withoutStartMarker(text)); ok {
				return withFloats(document)
			}
		}
		return model.Copy(m.set.library.cachedResult(yamlText(a[0].(string)), func() any { return inner(m, a) }))
	})
}

// largeYAML is the size from which a text is likely a CRD, which the chart also installs.
const largeYAML = 16 << 10

// withoutStartMarker cuts off a "---" that has only comments before it.
func withoutStartMarker(text string) string {
	return text[len(startMarker().FindString(text)):]
}

var startMarker = lazy.Regexp(`^((#[ -~]*)?\n)*---\n`)

// withFloats copies a document, and gives all its numbers the one type that Helm has for them.
func withFloats(value any) any {
	switch typed := value.(type) {
	case int64:
		return float64(typed)
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = withFloats(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(typed))
		for key, item := range typed {
			entries[key] = withFloats(item)
		}
		return entries
	}
	return value
}

// foldWidth is the column after which toYaml breaks a string at its next space.
const foldWidth = 80

func toYAML(m *machine, arguments []any, inner runner) any {
	type valueHash uint64
	text := m.set.library.cachedResult(valueHash(m.hash(arguments[0], 0)), func() any { return inner(m, arguments) }).(string)
	for line := range strings.Lines(text) {
		if len(line) > foldWidth && strings.Count(strings.TrimLeft(line, " -"), " ") > 1 {
			if m.has(helmver.YamlUnfolded) {
				return unfoldedYAML(text)
			}
			break
		}
	}
	return text
}

// unfoldedYAML writes YAML again with the encoder that has no line width.
func unfoldedYAML(text string) string {
	var document yamlv3.Node
	if yamlv3.Unmarshal([]byte(text+"\n"), &document) != nil {
		return text
	}
	unfolded, _ := encodeYAMLv3(&document, true)
	return unfolded
}

func encodeYAML(value any) (string, error) {
	data, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(data), "\n"), err
}

func encodeYAMLv3(value any, compactLists bool) (string, error) {
	var text strings.Builder
	encoder := yamlv3.NewEncoder(&text)
	encoder.SetIndent(2)
	if compactLists {
		encoder.CompactSeqIndent()
	}
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}

func encodeJSON(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

func encodeTOML(value any) (string, error) {
	data, err := toml.Marshal(value)
	return string(data), err
}

func mapDecoder(decode func([]byte, any) error) func(string) map[string]any {
	return func(text string) map[string]any {
		decoded := map[string]any{}
		if err := decode([]byte(text), &decoded); err != nil {
			decoded["Error"] = err.Error()
		}
		return decoded
	}
}

func listDecoder(decode func([]byte, any) error) func(string) []any {
	return func(text string) []any {
		decoded := []any{}
		if err := decode([]byte(text), &decoded); err != nil {
			return []any{err.Error()}
		}
		return decoded
	}
}
