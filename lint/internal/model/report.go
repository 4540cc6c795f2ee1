package model

import (
	"cmp"
	"slices"
	"strings"
)

// Severity says how sure and how soon a failure is.
type Severity string

// The severities, from the gravest.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Rank is higher for a graver severity, and 0 for an unknown one.
func (s Severity) Rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Note:
		return 1
	}
	return 0
}

// Report is the outcome of a run. Its JSON form is the documented report.
type Report struct {
	Version  int       `json:"version"`
	Findings []Finding `json:"findings"`
	Skipped  []Skipped `json:"skipped"`
	// Releases lists each release of a stack or a deployer, checked or not.
	Releases   []ReleaseStatus `json:"releases"`
	Changes    []FileChange    `json:"changes,omitzero"`
	Dropped    []Dropped       `json:"dropped,omitzero"`
	NeededCRDs []string        `json:"neededCRDs,omitzero"`
	Unreached  []Branch        `json:"unreached,omitempty"`
	Summary    Summary         `json:"summary"`
	Inputs     []string        `json:"-"`
	Printed    []string        `json:"-"`
	// Repairs also has those of the findings that were joined to another.
	Repairs []*Repair   `json:"-"`
	Fixed   []FixedFile `json:"fixed,omitzero"`
}

// Finding is one cause of a failure, however many cases show it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Latent is set if only exploring found it, outside what was declared.
	Latent bool `json:"latent"`
	// New is set for a latent error that the base of a change lacks.
	New     bool   `json:"new,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Symptom is the error that Helm would print.
	Symptom string   `json:"symptom,omitempty"`
	Assumes []string `json:"assumes,omitempty"`
	// Steps spell out a deadlock: each waits for the next, and the last for the first.
	Steps    []string `json:"steps,omitempty"`
	Chart    string   `json:"chart"`
	Release  string   `json:"release,omitempty"`
	Object   Object   `json:"object,omitzero"`
	Location Location `json:"location"`
	// Value is the setting behind the field, if there is one.
	Value   ValueSource `json:"value,omitzero"`
	Related []Related   `json:"related,omitempty"`
	When    When        `json:"when"`
	// Causes say what changed between the Helm versions that have the finding and those that do not.
	Causes []Cause `json:"causes,omitempty"`
	// Rendered are the lines around a fault of YAML.
	Rendered    []RenderedLine `json:"rendered,omitempty"`
	Repair      *Repair        `json:"repair,omitempty"`
	Fingerprint string         `json:"fingerprint"`
}

// RenderedLine is a line of what a template gives.
type RenderedLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Object names a Kubernetes object.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Location is a place in a file, which is relative to the working folder.
type Location struct {
	File string `json:"file"`
	// Line is 0 if it is not known.
	Line int `json:"line,omitempty"`
	// Column, EndLine and EndColumn give the span, if that is known. They are documented in package lint.
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
	// Snippet is the text of that line; empty if it might hold a secret.
	Snippet string `json:"snippet,omitempty"`
}

// WholeLine returns the place without its span and its text.
func (l Location) WholeLine() Location { return Location{File: l.File, Line: l.Line} }

// ValueSource is a key of the values and, unless a flag sets it, the place where it is set.
type ValueSource struct {
	Key      string   `json:"key"`
	Location Location `json:"location,omitzero"`
}

// Related is another object that has a part in a finding.
type Related struct {
	Object   Object   `json:"object"`
	Location Location `json:"location"`
	Note     string   `json:"note,omitempty"`
}

// When says under which conditions a finding holds.
type When struct {
	// Helm lists releases and ranges of them, such as "3.5.0-3.22.2".
	Helm []string `json:"helm"`
	// Kube lists those of the declared Kubernetes versions that show it, if several were declared.
	Kube []string `json:"kube,omitempty"`
	// Clusters names those of a GitOps repository that have it.
	Clusters  []string `json:"clusters,omitempty"`
	ValueSets []string `json:"valueSets"`
	// ValuesFiles are the arguments for -f that give the value set from which a latent finding starts, if files alone make that.
	ValuesFiles []string `json:"valuesFiles,omitempty"`
	// Set is the shortest list of --set arguments that reproduces a latent finding
	// from the first declared value set.
	Set []string `json:"set"`
	// SetJSON holds the further arguments that only --set-json can say, and APIVersions those for --api-versions.
	SetJSON     []string `json:"setJSON,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	ReleaseName string   `json:"releaseName"`
}

// Cause is a change in Helm, and the place in the chart that depends on it.
type Cause struct {
	Message  string   `json:"message"`
	Location Location `json:"location,omitzero"`
}

// Branch is one side of an if, with or range in a template.
type Branch struct {
	Location Location `json:"location"`
	// Side is "then" or "else".
	Side string `json:"side"`
}

// Summary counts what was checked.
type Summary struct {
	// Verdict is "passed", "failed" or "incomplete".
	Verdict string `json:"verdict"`
	// Releases counts those of the stacks and deployers.
	Releases int `json:"releases"`
	// ReleasesChecked counts those of them that were checked.
	ReleasesChecked int `json:"releasesChecked"`
	// ReleasesPartlyChecked counts those of the others of which only a dependency was not checked.
	ReleasesPartlyChecked int `json:"releasesPartlyChecked,omitempty"`
	// Charts counts the charts that were rendered.
	Charts int `json:"charts"`
	// ValueSets counts the declared and the explored sets.
	ValueSets int `json:"valueSets"`
	Renders   int `json:"renders"`
	// Branches and BranchesReached cover the charts that were explored.
	Branches        int `json:"branches,omitempty"`
	BranchesReached int `json:"branchesReached,omitempty"`
	// Ignored counts the findings that an ignore or the baseline hides.
	Ignored int `json:"ignored,omitempty"`
	// Old counts the findings that are hidden since the base has them too, and Mended those that only the base has.
	Old    int `json:"old,omitempty"`
	Mended int `json:"mended,omitempty"`
}

// Rule describes a rule, from its METADATA.
type Rule struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Description gives the mechanism.
	Description string `json:"description"`
	// Severity is the gravest that the rule gives.
	Severity Severity `json:"severity"`
	Symptom  string   `json:"symptom,omitempty"`
	Fix      string   `json:"fix"`
	// Evidence is "proved" if the fixtures fail on a real control plane, and "reasoned" if only
	// a real kubelet or a cloud could show it. It is empty if the rule claims no failure.
	Evidence string `json:"evidence,omitempty"`
	// Example is text that fails. Cure is the same mended or, for a built-in rule, the lines that change.
	Example string `json:"example,omitempty"`
	Cure    string `json:"cure,omitempty"`
	// Absence is the default of its findings' field of that name.
	Absence string     `json:"-"`
	Traits  RuleTraits `json:"-"`
}

// RuleTraits are what chartguard must know of a rule to weigh its findings.
type RuleTraits struct {
	// Gravest is the severity that the rule's METADATA gives.
	Gravest Severity
	// IsAboutUpgrade is set if its findings tell what an upgrade does, although an install shows them.
	IsAboutUpgrade bool
	// IsAboutUnreadKey is set if they say that a chart does not read a key, which another chart with the same values may.
	IsAboutUnreadKey bool
	// IsAboutLostFalse is set if they say that a false has no effect, which a render with true can disprove.
	IsAboutLostFalse bool
	// IsAboutIdleObject is set if they say that a setting makes what nothing uses. Among the defaults that is a mere leftover.
	IsAboutIdleObject bool
	// IsAboutShape is set if they say that the API server refuses a field. One that is misplaced gives several such.
	IsAboutShape bool
}

// AtLevel returns the severity of one of the rule's findings under the level that the config gives the rule, which may
// be empty. A level that lowers the rule leaves a milder finding as it is.
func (t RuleTraits) AtLevel(own, level Severity) Severity {
	if level == "" || level.Rank() < t.Gravest.Rank() && own.Rank() < level.Rank() {
		return own
	}
	return level
}

// ReleaseStatus is a release of a stack or of a deployer, on one cluster.
type ReleaseStatus struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Chart is the chart's own name.
	Chart string `json:"chart"`
	// Version is that of the chart that was loaded or, if none was, the one that the release asks for.
	Version string `json:"version"`
	// Deployer is "flux", "argocd", "helmfile" or, for a stack of the config, "helm".
	Deployer string `json:"deployer"`
	// Cluster is empty if the release names none.
	Cluster  string   `json:"cluster"`
	Location Location `json:"location"`
	// Checked is set if the chart's own templates were rendered and judged. A report has it only without LacksDependency.
	Checked bool `json:"checked"`
	// LacksDependency is set if a dependency that is switched on was not at hand.
	LacksDependency bool `json:"-"`
}

// The verdicts of a run.
const (
	VerdictPassed     = "passed"
	VerdictFailed     = "failed"
	VerdictIncomplete = "incomplete"
)

// Never is a FailOn that no finding reaches.
const Never Severity = "never"

// FailCriteria say which findings fail a run. They are documented as lint.FailCriteria.
type FailCriteria struct {
	FailOn Severity
	Strict bool
}

// Fails reports whether a finding fails the run.
func (c FailCriteria) Fails(f Finding) bool {
	return c.FailOn != Never && (c.Strict || !f.Latent || f.New) && f.Severity.Rank() >= cmp.Or(c.FailOn, Warning).Rank()
}

// AreTestSets reports whether there are some value sets, and all are from a chart's ci/ folder.
func AreTestSets(sets []string) bool {
	return len(sets) > 0 && !slices.ContainsFunc(sets, func(set string) bool { return !strings.HasPrefix(set, CISetPrefix) })
}

// RuleTest is the outcome of one test of the user's rules. Its fields are documented in package lint.
type RuleTest struct {
	Name     string
	Location Location
	Failure  string
	Printed  []string
}
