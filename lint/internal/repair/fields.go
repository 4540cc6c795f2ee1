package repair

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// This file proposes edits to whole fields of YAML.

var scalarField = lazy.Regexp(`^ *[\w"'./-]+: +[^\s|>&#][^#]*$`)

// Removal proposes to delete a line that holds one field with its value, and nothing else that could matter.
func Removal(line Span) []Proposal {
	if !scalarField().MatchString(line.String()) || line.End == len(line.Source.Text) ||
		slices.ContainsFunc(line.actionsOn(), func(a action.Action) bool { return !prints(a) || a.End > line.End || indenter().MatchString(a.Code) }) {
		return nil
	}
	number, _ := positionOf(line.Source.Text[:line.Start])
	// That would leave an empty block.
	if line.Source.Line(number-1).opened() > 0 && line.Source.Line(number+1).opened() < 0 {
		return nil
	}
	advice := fmt.Sprintf("Delete line %d of %s, which has no effect.", number, path.Base(line.Source.Path))
	return []Proposal{{Edits: []Edit{line.Part(0, line.End-line.Start+1).becomes("")}, Advice: advice, Evidence: Usual, IsNeutral: true}}
}

// APIVersion proposes another version in place of one that a line spells out. A file that names both chooses between them.
func APIVersion(line Span, old, served string) []Proposal {
	places := line.Words(old)
	if len(places) != 1 || len(line.actionsOn()) > 0 || strings.Contains(line.Source.Text, ".Capabilities.") && len(line.Source.Whole().Words(served)) > 0 {
		return nil
	}
	return []Proposal{propose(Usual, places[0], fmt.Sprintf("Write `%s`, under which this object has the same fields.", served), places[0].becomes(served))}
}

// Strategy proposes a rolling update that stops an old pod first, below the `spec:` of a Deployment that has no strategy.
func Strategy(spec Span) []Proposal {
	if spec.String() != "spec:" || strings.Contains(strings.ToLower(spec.Source.Text), "strategy") {
		return nil
	}
	const strategy = "\n  strategy:\n    rollingUpdate:\n      maxSurge: 0\n      maxUnavailable: 1"
	return []Proposal{propose(Usual, Span{}, "Give the Deployment a strategy with `maxSurge: 0` and `maxUnavailable: 1`.", spec.followedBy(strategy))}
}
