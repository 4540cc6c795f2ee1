package model

// Revision is a commit of the git repository around the working folder.
type Revision struct {
	// Name is what the user called it. Reports put that before its paths, unless it is empty.
	Name string
	// Commit is the full ID of the commit at which the working tree has parted from it.
	Commit string
	// Root is the real path of the repository's top folder.
	Root string
	// Changed holds the absolute path of each file that the working tree has edited, added or deleted since.
	Changed []string
}

// Base is what a job's chart or stack was before a change. Unlike a chart that the user names, it may well be broken.
type Base struct {
	Revision Revision
	// Dependencies are those that its charts lack.
	Dependencies []Dependency
	// ValueSets are those that it declared for a lone chart.
	ValueSets []ValueSet
	// Releases are those of a stack that the change upgrades or removes.
	Releases []Release
}

// Change is what a change does to a release of a stack. It is empty for one that is installed.
type Change string

// The changes.
const (
	// Running is a release as the cluster has it already. It gets no findings.
	Running Change = "running"
	// Upgraded follows the same release as it is running.
	Upgraded Change = "upgraded"
	// Repeated is Upgraded for a release that is checked although nothing of it has changed.
	Repeated Change = "repeated"
	Removed  Change = "removed"
)

// FileChange says what a run has made of a changed file.
type FileChange struct {
	File   string       `json:"file"`
	Status ChangeStatus `json:"status"`
	Reason string       `json:"reason"`
}

// ChangeStatus is the state of a changed file.
type ChangeStatus string

// The states. They are documented in package lint.
const (
	Checked    ChangeStatus = "checked"
	Unaffected ChangeStatus = "unaffected"
	NotChecked ChangeStatus = "not-checked"
)
