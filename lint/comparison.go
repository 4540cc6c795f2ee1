package lint

// Comparison is what a change does to the manifests. Its JSON form is that of `chartguard diff --format json`.
type Comparison struct {
	// Version is that of the JSON form, which is 1. Fields may be added.
	Version int `json:"version"`
	// Releases are those whose objects change. The latent ones come last.
	Releases []ComparedRelease `json:"releases"`
	// NotCompared lists what may change besides.
	NotCompared []Skipped `json:"notCompared"`
}

// ComparedRelease is a release, or a chart under one set of values, whose objects change.
type ComparedRelease struct {
	// Title names it for people, with its clusters or its values.
	Title     string `json:"title"`
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Clusters are those on which it changes in this way.
	Clusters []string `json:"clusters,omitempty"`
	// Chart is the chart's name. FromVersion is empty for a new release, and ToVersion for one that is removed.
	Chart       string `json:"chart,omitempty"`
	FromVersion string `json:"fromVersion,omitempty"`
	ToVersion   string `json:"toVersion,omitempty"`
	// ValueSets name the declared values under which a lone chart changes in this way.
	ValueSets []string `json:"valueSets,omitempty"`
	// Latent is set if it takes values that stand for no deployment: a toggle, or a file of ci/. It then has only the
	// changes that no release before it has.
	Latent bool `json:"latent,omitempty"`
	// Set, SetJSON and APIVersions are what it takes beyond those values to reach these changes, as Helm's flags of
	// those names take it.
	Set         []string `json:"set,omitempty"`
	SetJSON     []string `json:"setJSON,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	// Objects begin with those that a reviewer must know of.
	Objects []ComparedObject `json:"objects"`
}

// ComparedObject is an object that a change alters.
type ComparedObject struct {
	Object
	Effect Effect `json:"effect"`
	// Description is the effect in words, as in "changes, and restarts its pods".
	Description string `json:"description"`
	// Cause is the part of that which says why, if it has one, as in "for a new checksum".
	Cause string `json:"cause,omitempty"`
	// Diff holds the changed lines of its YAML with their context. A line of "@@" names the field at which a hunk begins.
	Diff string `json:"diff"`
	// RoutineLines counts the changed lines that Diff leaves out, since they only carry a chart's version or a checksum.
	RoutineLines int `json:"routineLines,omitempty"`
}

// Effect is what the deployer does with an object. More may be added.
type Effect string

// The effects, with what a reviewer must know first.
const (
	Deleted Effect = "deleted"
	// Immutable is a change that the API server refuses, so that someone has to replace the object.
	Immutable Effect = "immutable"
	// Replaced is an object that the deployer deletes and creates again.
	Replaced Effect = "replaced"
	// Restarted is a workload that gets new pods.
	Restarted Effect = "restarted"
	// Orphaned is an object that is no longer declared, and stays in the cluster.
	Orphaned Effect = "orphaned"
	Created  Effect = "created"
	Changed  Effect = "changed"
	// Hook is a hook that runs with another text.
	Hook Effect = "hook"
	// NotApplied is a change that the upgrade does not send to the cluster, such as one to crds/ or to a test.
	NotApplied Effect = "not-applied"
)
