package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Finding is one element of a rule's report. It points at an object and a field, or else at a place.
type Finding struct {
	Rule string `json:"-"`
	// Whole is set if the rule sees whole lists, so that only the whole case can repeat the finding.
	Whole  bool             `json:"-"`
	Traits model.RuleTraits `json:"-"`
	Object facts.Ref        `json:"object"`
	// Steps of Path may be written as strings or as numbers.
	Path  []Key       `json:"path"`
	Place facts.Place `json:"place"`
	// Key tells apart the causes that one rule finds in one object.
	Key string `json:"key"`
	// ChartWide makes one finding of all findings with this key in a chart, whatever their objects.
	ChartWide bool `json:"chart_wide"`
	// DeclaredOnly is set if a setting that exploring tries could rightly cause it, as "bring your own" does.
	DeclaredOnly bool `json:"declared_only"`
	// AlsoLatent is set for a note that is worth showing also if only exploring finds it.
	AlsoLatent bool `json:"also_latent"`
	// Future is set if only some later change would meet the fault. The change that does meet it has a new finding.
	Future bool `json:"future"`

	// Absence is set if the finding says that an object is not there, and tells where it would have to be.
	// The finding is dropped if a release that was not seen whole could have it.
	Absence string `json:"absence"`

	// Absence, Severity, Fix and Symptom default to those of the rule's METADATA.
	Severity model.Severity `json:"severity"`
	Message  string         `json:"message"`
	Fix      string         `json:"fix"`
	Symptom  *string        `json:"symptom"`
	Assumes  []string       `json:"assumes"`
	Steps    []string       `json:"steps"`
	Related  []Related      `json:"related"`
	// Value is the key of the values behind the finding, if the rule knows it.
	Value string `json:"value"`
	// Knob is a regular expression for the name of a key that the fix should mention, if the template reads one.
	Knob string `json:"knob"`
}

// The values of Finding.Absence.
const (
	AbsentFromNamespace = "namespace"
	AbsentFromCluster   = "cluster"
)

func checkAbsence(absence string) error {
	if absence != "" && absence != AbsentFromNamespace && absence != AbsentFromCluster {
		return fmt.Errorf("the absence %q is neither namespace nor cluster", absence)
	}
	return nil
}

// Related is another object with a part in a finding.
type Related struct {
	Object facts.Ref `json:"object"`
	Note   string    `json:"note"`
}

// Key is a step of a path.
type Key string

// UnmarshalJSON takes a list's index for its digits.
func (k *Key) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte(`"`)) {
		return json.Unmarshal(text, (*string)(k))
	}
	*k = Key(text)
	return nil
}

// FieldPath returns the path of the field at fault.
func (v *Finding) FieldPath() model.Path {
	path := make(model.Path, len(v.Path))
	for i, key := range v.Path {
		path[i] = string(key)
	}
	return path
}

func decodeFindings(rule string, report ast.Value) ([]Finding, error) {
	set, isSet := report.(ast.Set)
	if !isSet {
		return nil, errors.New("report must be a set")
	}
	findings := make([]Finding, set.Len())
	for i, term := range set.Slice() {
		plain, err := ast.JSON(term.Value)
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(plain)
		if err != nil {
			return nil, err
		}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		finding := &findings[i]
		switch err := decoder.Decode(finding); {
		case err != nil:
			return nil, fmt.Errorf("its report has the wrong form: %w", err)
		case finding.Message == "":
			return nil, errors.New("its report has no message")
		case finding.Severity != "" && finding.Severity.Rank() == 0:
			return nil, fmt.Errorf("the severity %q is none of error, warning and note", finding.Severity)
		}
		if err := checkAbsence(finding.Absence); err != nil {
			return nil, err
		}
		finding.Rule = rule
	}
	return findings, nil
}
