package lint

import (
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/run"
)

// Report is the outcome of a run. Its JSON form is the report that `--format json` prints.
type Report struct {
	// Version is that of the JSON format. It changes only if a field goes or changes its meaning.
	Version int `json:"version"`
	// Findings has the declared ones first, each group by chart, file and line.
	Findings []Finding `json:"findings"`
	Skipped  []Skipped `json:"skipped"`
	// Releases lists each release of a stack or a deployer, checked or not.
	Releases []Release `json:"releases"`
	// Changes lists each file of the change, in a run with Request.ChangedSince or Request.ChangedFiles.
	Changes []Change `json:"changes,omitzero"`
	// Dropped lists the findings that were dropped or lowered, if Request.ShowDropped asks for them.
	Dropped []Dropped `json:"dropped,omitzero"`
	// NeededCRDs lists, as KIND.GROUP, the custom resources that the declared values use and no checked chart defines.
	NeededCRDs []string `json:"neededCRDs,omitzero"`
	// Unreached lists the branches that no render took, if Request.ListUnreached asks for them.
	Unreached []Branch `json:"unreached,omitempty"`
	Summary   Summary  `json:"summary"`
	// Fixed lists the files that Request.Fix has changed or, in a dry run, would change.
	Fixed []FixedFile `json:"fixed,omitzero"`
	// Printed holds what `print` writes in the user's rules, for the declared values without their secrets. It is no
	// part of the JSON form.
	Printed []string `json:"-"`
	// Inputs holds, sorted, the real path of each file that the run has read. It is no part of the JSON form.
	Inputs []string `json:"-"`
}

// Change says what a run has made of a changed file.
type Change struct {
	File   string       `json:"file"`
	Status ChangeStatus `json:"status"`
	Reason string       `json:"reason"`
}

// ChangeStatus is the state of a changed file.
type ChangeStatus string

// The states of a changed file.
const (
	// Checked is a file that was read for a chart or a release, with all that it affects checked.
	Checked ChangeStatus = "checked"
	// Unaffected is a file that deploys nothing, or with which no release comes out otherwise.
	Unaffected ChangeStatus = "unaffected"
	// NotChecked is a file that declares or feeds a deployment which was not checked. The run is then incomplete.
	NotChecked ChangeStatus = "not-checked"
)

// Dropped is a finding as it was before it was dropped or lowered.
type Dropped struct {
	Finding
	// Reason is a code for programs, such as "baseline". More may be added.
	Reason string `json:"reason"`
	// Lowered is set if the report still has the finding, as a milder or a latent one.
	Lowered bool `json:"lowered"`
	// Explanation is the reason in words.
	Explanation string `json:"explanation"`
}

// Severity says how sure and how soon a failure is.
type Severity string

// The severities, from the gravest.
const (
	// Error is a failure that follows from what was declared.
	Error Severity = "error"
	// Warning is a failure that rests on an assumption, or that comes with a later change.
	Warning Severity = "warning"
	// Note is worth knowing, and never fails a run.
	Note Severity = "note"
)

// Rank is higher for a graver severity, and 0 for an unknown one.
func (s Severity) Rank() int { return model.Severity(s).Rank() }

// Finding is one cause of a failure, however many value sets and Helm versions show it.
type Finding struct {
	// Rule is the ID of the rule that found it.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Latent is set if only exploring found it, outside what was declared.
	Latent bool `json:"latent"`
	// New is set for a latent error that the base of a change lacks. It fails the run as a declared one does.
	New     bool   `json:"new,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Symptom is the error that Helm would print.
	Symptom string `json:"symptom,omitempty"`
	// Assumes lists what must be true of the cluster for the failure to happen.
	Assumes []string `json:"assumes,omitempty"`
	// Steps spell out a deadlock: each waits for the next, and the last for the first.
	Steps []string `json:"steps,omitempty"`
	// Chart is the path of the chart, or of the file of manifests.
	Chart string `json:"chart"`
	// Release is the name of the release that has the fault.
	Release string `json:"release,omitempty"`
	// Object is zero if the fault is in no object, as when a chart does not render.
	Object   Object   `json:"object,omitzero"`
	Location Location `json:"location"`
	// Value is the key of the values behind the field, if there is one.
	Value   Setting   `json:"value,omitzero"`
	Related []Related `json:"related,omitempty"`
	When    When      `json:"when"`
	// Causes say what changed between the Helm versions that have the finding and those that do not.
	Causes []Cause `json:"causes,omitempty"`
	// Rendered are the lines around the fault, if a template gives text that is no YAML.
	Rendered []RenderedLine `json:"rendered,omitempty"`
	// Repair is set if one edit is evident, and a render has shown that it mends the finding and brings no other.
	Repair *Repair `json:"repair,omitempty"`
	// Fingerprint stays the same when lines move or the chart's version changes.
	Fingerprint string `json:"fingerprint"`
}

// Object names a Kubernetes object.
type Object struct {
	Kind string `json:"kind"`
	// Namespace is empty for a cluster-scoped object.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Location is a place in a file.
type Location struct {
	// File is slash-separated, and relative to Request.Root.
	File string `json:"file"`
	// Line is 0 if it is not known.
	Line int `json:"line,omitempty"`
	// Column, EndLine and EndColumn give the span, or are 0. Columns count characters from 1, and the end is exclusive.
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
	// Snippet is the text of that line. It is empty if it might hold a secret.
	Snippet string `json:"snippet,omitempty"`
}

// Setting is a key of the values, and where it is set.
type Setting struct {
	// Key is written as --set takes it.
	Key string `json:"key"`
	// Location is zero if a flag sets the key, or nothing does.
	Location Location `json:"location,omitzero"`
}

// Related is another object that has a part in a finding.
type Related struct {
	Object   Object   `json:"object"`
	Location Location `json:"location"`
	// Note says what its part is.
	Note string `json:"note,omitempty"`
}

// When says under which conditions a finding holds.
type When struct {
	// Helm lists versions and ranges of them, such as "3.5.0-3.22.2".
	Helm []string `json:"helm"`
	// Kube lists those of the declared Kubernetes versions that show it, if several were declared.
	Kube []string `json:"kube,omitempty"`
	// Clusters names those of a GitOps repository that have it.
	Clusters []string `json:"clusters,omitempty"`
	// ValueSets names the declared value sets that show it.
	ValueSets []string `json:"valueSets"`
	// ValuesFiles are the arguments for -f that give the value set from which a latent finding starts, if files alone make that.
	ValuesFiles []string `json:"valuesFiles,omitempty"`
	// Set is the shortest list of --set arguments that reproduces a latent finding
	// from the first declared value set.
	Set []string `json:"set"`
	// SetJSON holds the further arguments that only --set-json can say, and APIVersions those for --api-versions.
	SetJSON     []string `json:"setJSON,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	// ReleaseName is set if a latent finding needs a release name as long as this one.
	ReleaseName string `json:"releaseName"`
}

// IsOnEveryHelm reports whether the finding holds on all versions of Helm that are known.
func (w When) IsOnEveryHelm() bool { return run.IsEveryHelm(w.Helm) }

// Cause is a change in Helm, and the place in the chart that depends on it.
type Cause struct {
	Message  string   `json:"message"`
	Location Location `json:"location,omitzero"`
}

// Skipped is something that was not checked.
type Skipped struct {
	// Chart is the path of a chart or a file. It is empty for what concerns the whole run.
	Chart  string `json:"chart"`
	Reason string `json:"reason"`
	// Code says for programs what kind of thing it is, such as "missing-dependency". More may be added.
	Code string `json:"code"`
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
	// ReleasesPartlyChecked counts those of the others of which only a dependency was not checked, since it is not at hand.
	ReleasesPartlyChecked int `json:"releasesPartlyChecked,omitempty"`
	// Charts counts the charts that were rendered. Plain manifests are none.
	Charts int `json:"charts"`
	// ValueSets counts the declared and the explored sets.
	ValueSets int `json:"valueSets"`
	Renders   int `json:"renders"`
	// Branches counts the template branches of the charts that were explored.
	Branches int `json:"branches,omitempty"`
	// BranchesReached counts those of them that some render took.
	BranchesReached int `json:"branchesReached,omitempty"`
	// Ignored counts the findings that an ignore or the baseline hides.
	Ignored int `json:"ignored,omitempty"`
	// Old counts the findings that Request.NewOnly hides, since the base has them too.
	Old int `json:"old,omitempty"`
	// Mended counts, with Request.NewOnly, those that only the base has.
	Mended int `json:"mended,omitempty"`
}

// Release is a release of a stack or of a deployer, on one cluster.
type Release struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Chart is the chart's own name.
	Chart string `json:"chart"`
	// Version is that of the chart that was loaded or, if none was, the one that the release asks for.
	Version string `json:"version"`
	// Deployer is "flux", "argocd", "helmfile", "terraform", "fleet", "k3s", "kustomize" or, for a stack of the config, "helm".
	Deployer string `json:"deployer"`
	// Cluster is empty if the release names none.
	Cluster  string   `json:"cluster"`
	Location Location `json:"location"`
	// Checked is set if the chart's own templates were rendered and judged, and no dependency that is switched on is missing.
	Checked bool `json:"checked"`
}
