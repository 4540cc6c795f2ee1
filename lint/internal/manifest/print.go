package manifest

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// Source is a file with Helm's name for it.
type Source struct{ Name, Text string }

// Print writes rendered files as `helm template` of a release does: the files of crds/ as they are,
// the regular objects in the order of applying, and then the hooks. Its error is Helm's.
func (p *Parser) Print(crds, files []Source, helm helmver.Version) (string, error) {
	type entry struct {
		rank Rank
		text string
	}
	var regular, hooks []entry
	for _, file := range files {
		documents, _ := p.Parse(file.Text, helm)
		for i, piece := range Split(file.Text, helm) {
			printed := entry{RankOf(documents[i].Kind, helm), withSource(file.Name, piece.Text)}
			switch document := documents[i]; {
			case document.Fault != "":
				return "", fmt.Errorf("YAML parse error on %s: line %d: %s", file.Name, document.FaultLine, document.Fault)
			case document.Hook == nil:
				regular = append(regular, printed)
			case document.Hook.Unknown == nil:
				hooks = append(hooks, printed)
			}
		}
	}
	join := func(entries []entry) string {
		slices.SortStableFunc(entries, func(a, b entry) int { return a.rank.Compare(b.rank) })
		var text strings.Builder
		for _, e := range entries {
			text.WriteString(e.text)
		}
		return text.String()
	}
	var definitions strings.Builder
	for _, crd := range crds {
		definitions.WriteString(withSource(crd.Name, crd.Text))
	}
	return strings.TrimSpace(definitions.String()+join(regular)) + "\n" + join(hooks), nil
}

func withSource(name, text string) string { return "---\n# Source: " + name + "\n" + text + "\n" }

// PrintAsItIs writes rendered files whole, as `helm template --debug` does with those that are no YAML.
func PrintAsItIs(files []Source) string {
	var text strings.Builder
	for _, file := range files {
		text.WriteString(withSource(file.Name, file.Text))
	}
	return text.String()
}

// ShowOnly keeps the documents of what Print has written whose files, without the chart's name, match some patterns.
// They come in the order of the patterns.
func ShowOnly(printed string, patterns []string) (string, error) {
	const header = "---\n# Source: "
	var shown strings.Builder
	for _, pattern := range patterns {
		before := shown.Len()
		for _, document := range strings.Split("\n"+printed, "\n"+header)[1:] {
			name, _, _ := strings.Cut(document, "\n")
			_, name, _ = strings.Cut(name, "/")
			if matches, _ := path.Match(filepath.ToSlash(pattern), name); matches {
				shown.WriteString(header + strings.TrimSpace(document) + "\n")
			}
		}
		if shown.Len() == before {
			return "", fmt.Errorf("could not find template %s in chart", pattern)
		}
	}
	return shown.String(), nil
}
