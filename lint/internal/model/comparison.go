package model

import (
	"slices"
	"strings"
)

// Comparison is what a change does to the manifests. Its fields are documented in package lint.
type Comparison struct {
	Releases    []ComparedRelease
	NotCompared []Skipped
}

// ComparedRelease is a release, or a chart under one set of values, whose objects change.
type ComparedRelease struct {
	Title, Name, Namespace        string
	Clusters                      []string
	Chart, FromVersion, ToVersion string
	ValueSets                     []string
	Latent                        bool
	// Set, SetJSON and APIVersions are what it takes beyond the value set to reach these changes.
	Set, SetJSON, APIVersions []string
	Objects                   []ComparedObject
}

// FullTitle adds the clusters and the values to the title.
func (r ComparedRelease) FullTitle() string {
	title := r.Title
	for i, list := range [][]string{r.Clusters, r.ValueSets, slices.Concat(r.Set, r.SetJSON, r.APIVersions)} {
		if len(list) > 0 {
			title += []string{" on ", " with ", " and "}[i] + strings.Join(list, ", ")
		}
	}
	return title
}

// ComparedObject is an object that a change alters.
type ComparedObject struct {
	Object
	Effect                   Effect
	Description, Cause, Diff string
	// RoutineLines counts the changed lines that Diff leaves out.
	RoutineLines int
	// Sites stand for the lines of a changed chart's templates that have written the changed lines. They do not leave the run.
	Sites []string
}

// Effect is what the deployer does with an object.
type Effect string

// The effects.
const (
	Deleted   Effect = "deleted"
	Immutable Effect = "immutable"
	Replaced  Effect = "replaced"
	Restarted Effect = "restarted"
	Orphaned  Effect = "orphaned"
	Created   Effect = "created"
	Changed   Effect = "changed"
	Hook      Effect = "hook"
	Unapplied Effect = "not-applied"
)

// Effects lists them all, with what a reviewer must know first.
var Effects = []Effect{Deleted, Immutable, Replaced, Restarted, Orphaned, Created, Changed, Hook, Unapplied}
