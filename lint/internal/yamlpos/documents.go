package yamlpos

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// Documents parses YAML or JSON text and returns the root of each document that is not empty.
func Documents(name string, text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	var pairs int64
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, explainSyntax(name, text, err)
		}
		if pairs += pairsOfKeys(&document); pairs > maxPairsOfKeys {
			return nil, fmt.Errorf("%s:%d: the maps have too many keys", name, document.Line)
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null" {
			roots = append(roots, document.Content[0])
		}
	}
}

// maxPairsOfKeys bounds the time to decode maps: the YAML library compares each key with every other.
const maxPairsOfKeys = 20_000 * 20_000

func pairsOfKeys(node *yaml.Node) (pairs int64) {
	if keys := int64(len(node.Content) / 2); node.Kind == yaml.MappingNode {
		pairs = keys * keys
	}
	for _, child := range node.Content {
		pairs += pairsOfKeys(child)
	}
	return pairs
}

var yamlErrorLine = lazy.Regexp(`line (\d+): (.*)`)

// slips are common causes of a syntax error that the parser does not name.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`), "YAML is indented with spaces, not tabs"},
	{regexp.MustCompile(`^(\s*|[^#"']*[:-])\x{A0}`), "a no-break space stands where YAML needs a plain one"},
	{regexp.MustCompile("^```"), "a Markdown fence is not YAML"},
}

func explainSyntax(name string, text []byte, err error) error {
	// The parser gives no line for bytes that are not text.
	if at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 }); at >= 0 {
		return fmt.Errorf("%s:%d: not UTF-8 text; save the file as UTF-8", name, 1+bytes.Count(text[:at], []byte("\n")))
	}
	blamed := 1
	if match := yamlErrorLine().FindStringSubmatch(err.Error()); match != nil {
		blamed, _ = strconv.Atoi(match[1])
	}
	// The parser may blame a line next to the faulty one.
	number := 0
	for line := range bytes.Lines(text) {
		if number++; number < blamed-1 || number > blamed+2 {
			continue
		}
		for _, slip := range slips {
			if slip.pattern.Match(line) {
				return fmt.Errorf("%s:%d: %s", name, number, slip.cause)
			}
		}
	}
	return Explain(name, err)
}

// Explain rewrites an error of the YAML library as file:line: cause.
func Explain(name string, err error) error {
	if match := yamlErrorLine().FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("%s:%s: %s", name, match[1], match[2])
	}
	return fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
}
