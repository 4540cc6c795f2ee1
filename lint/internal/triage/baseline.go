package triage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const (
	baselineVersion = 1
	maxBaselineSize = 64 << 20
)

// Baseline is a list of findings that are known, and hidden until they get worse.
type Baseline struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

// baselineEntry holds no line and no message, so that the file changes only when a finding does.
type baselineEntry struct {
	// Target is the chart, stack or file whose check found it.
	Target      string         `json:"target"`
	Rule        string         `json:"rule"`
	Object      string         `json:"object,omitempty"`
	Severity    model.Severity `json:"severity"`
	Latent      bool           `json:"latent,omitempty"`
	Fingerprint string         `json:"fingerprint"`
}

// ReadBaseline reads a file that Write wrote.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := workspace.Disk.ReadRegular(path, maxBaselineSize)
	if err != nil {
		return nil, err
	}
	data = []byte(textfile.Decode(data))
	var baseline Baseline
	if len(data) == 0 {
		return &baseline, nil
	}
	if err := json.Unmarshal(data, &baseline); err != nil {
		return nil, fmt.Errorf("%s: not a baseline: %w", path, err)
	}
	if baseline.Version != baselineVersion {
		return nil, fmt.Errorf("%s: this chartguard reads version %d of the baseline, not %d", path, baselineVersion, baseline.Version)
	}
	if slices.ContainsFunc(baseline.Findings, func(e baselineEntry) bool { return e.Target == "" || e.Fingerprint == "" }) {
		return nil, fmt.Errorf("%s: not a baseline: an entry lacks its target or its fingerprint", path)
	}
	return &baseline, nil
}

// Forget removes the findings of the targets for which checked is true.
func (b *Baseline) Forget(checked func(target string) bool) {
	b.Findings = slices.DeleteFunc(b.Findings, func(entry baselineEntry) bool { return checked(entry.Target) })
}

// Add records the findings of a target.
func (b *Baseline) Add(target string, findings []model.Finding) {
	for _, f := range findings {
		entry := baselineEntry{Target: target, Rule: f.Rule, Severity: f.Severity, Latent: f.Latent, Fingerprint: f.Fingerprint}
		if f.Object.Kind != "" {
			entry.Object = f.Object.Kind + "/" + f.Object.Name
		}
		b.Findings = append(b.Findings, entry)
	}
}

// Write saves the baseline, in an order that keeps its diffs small.
func (b *Baseline) Write(path string) error {
	entries := append([]baselineEntry{}, b.Findings...)
	slices.SortStableFunc(entries, func(x, y baselineEntry) int {
		return cmp.Or(cmp.Compare(x.Target, y.Target), cmp.Compare(x.Rule, y.Rule),
			cmp.Compare(x.Object, y.Object), cmp.Compare(x.Fingerprint, y.Fingerprint))
	})
	data, err := json.MarshalIndent(Baseline{Version: baselineVersion, Findings: slices.Compact(entries)}, "", "  ")
	if err != nil {
		return err
	}
	return workspace.WriteFile(path, append(data, '\n'))
}

// Hide removes the known findings, and adds their fingerprints to hidden. A finding
// that has become graver, or declared where it was latent, is not known.
func (b *Baseline) Hide(findings []model.Finding, hidden map[string]bool) []model.Finding {
	known := map[string][]baselineEntry{}
	for _, entry := range b.Findings {
		known[entry.Fingerprint] = append(known[entry.Fingerprint], entry)
	}
	return slices.DeleteFunc(findings, func(f model.Finding) bool {
		isKnown := slices.ContainsFunc(known[f.Fingerprint], func(entry baselineEntry) bool {
			return (f.Latent || !entry.Latent) && f.Severity.Rank() <= entry.Severity.Rank()
		})
		if isKnown {
			hidden[f.Fingerprint] = true
		}
		return isKnown
	})
}
