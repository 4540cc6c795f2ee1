package triage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

const (
	baselineVersion = 2
	maxBaselineSize = 64 << 20
)

// baselineFile is a baseline as it is stored. Its paths start from the file's own folder.
type baselineFile struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
	// FromVersion1 keeps the entries of that version until a run replaces them. Their paths start
	// from the working folder of the run that wrote them, which they do not name.
	FromVersion1 []baselineEntry `json:"fromVersion1,omitempty"`
}

// baselineEntry holds no line and no message, so that the file changes only when a finding does.
type baselineEntry struct {
	// Target is the chart, stack or file whose check found it.
	Target string `json:"target"`
	// File is the deployer's file that declares the stack, if one does.
	File string `json:"file,omitempty"`
	// Flags is a digest of the flags that made the run differ from what the config describes.
	Flags string `json:"flags,omitempty"`
	// Where is the cluster, the deployer's file or the value set for which it is accepted. Without one, it is so for all.
	Where       string         `json:"where,omitempty"`
	Rule        string         `json:"rule"`
	Object      string         `json:"object,omitempty"`
	Severity    model.Severity `json:"severity"`
	Latent      bool           `json:"latent,omitempty"`
	Fingerprint string         `json:"fingerprint"`
}

func parseBaseline(path string, data []byte) (file baselineFile, err error) {
	text := strings.TrimSpace(textfile.Decode(data))
	if text == "" {
		return file, nil
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return file, fmt.Errorf("%s: not a baseline: %w", path, err)
	}
	switch file.Version {
	case 1:
		file.Findings, file.FromVersion1 = nil, file.Findings
	case baselineVersion:
	default:
		return file, fmt.Errorf("%s: this chartguard reads versions 1 to %d of the baseline, not %d", path, baselineVersion, file.Version)
	}
	if slices.ContainsFunc(slices.Concat(file.Findings, file.FromVersion1), func(e baselineEntry) bool { return e.Target == "" || e.Fingerprint == "" }) {
		return file, fmt.Errorf("%s: not a baseline: an entry lacks its target or its fingerprint", path)
	}
	return file, nil
}

// encode sorts the entries, which keeps the file's diffs small.
func (f baselineFile) encode() ([]byte, error) {
	entries := append([]baselineEntry{}, f.Findings...)
	slices.SortStableFunc(entries, func(x, y baselineEntry) int {
		return cmp.Or(cmp.Compare(x.Target, y.Target), cmp.Compare(x.Flags, y.Flags), cmp.Compare(x.Rule, y.Rule),
			cmp.Compare(x.Object, y.Object), cmp.Compare(x.Fingerprint, y.Fingerprint), cmp.Compare(x.Where, y.Where))
	})
	data, err := json.MarshalIndent(baselineFile{baselineVersion, slices.Compact(entries), f.FromVersion1}, "", "  ")
	return append(data, '\n'), err
}
