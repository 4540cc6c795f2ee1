package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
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

var (
	yamlErrorLine = regexp.MustCompile(`line (\d+): (.*)`)
	tabIndent     = regexp.MustCompile(`^ *\t\s*[^\s#]`)
)

func explainSyntax(name string, text []byte, err error) error {
	if match := yamlErrorLine.FindStringSubmatch(err.Error()); match != nil {
		// The parser blames a tab on its own line or on one shortly before, and does not name it.
		number, _ := strconv.Atoi(match[1])
		lines := bytes.Split(text, []byte("\n"))
		for i := max(number-1, 0); i <= number+1 && i < len(lines); i++ {
			if tabIndent.Match(lines[i]) {
				return fmt.Errorf("%s:%d: YAML is indented with spaces, not tabs", name, i+1)
			}
		}
	}
	return ExplainYAML(name, err)
}

// ExplainYAML rewrites an error of the YAML library as file:line: cause.
func ExplainYAML(name string, err error) error {
	if match := yamlErrorLine.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("%s:%s: %s", name, match[1], match[2])
	}
	return fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
}
