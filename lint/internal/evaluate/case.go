package evaluate

import (
	"path"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Case is some releases that are applied to one cluster. It keeps its results, so that Helm
// versions which behave alike share one. One goroutine at a time may use it.
type Case struct {
	// ValueSet names the declared value set, or the stack.
	ValueSet string
	Releases []Release
	Kube     kube.Version
	// APIVersions are served besides those of the options.
	APIVersions []string
	// Concurrent is set if only Release.After orders the releases.
	Concurrent bool
	// Unseen holds the namespace of each further release on the cluster, of which nothing is known.
	Unseen []string
	// Installed counts the leading releases that are taken as running. They get no findings.
	Installed int
	// FollowUp adds an upgrade with the same values, as is bound to come some day: of the last release or, in a
	// concurrent case, of each that is installed.
	FollowUp bool
	// SkipsNextVersion, if set, tells for which objects that upgrade need not try the chart's next version.
	SkipsNextVersion func(file string, object *manifest.Object) bool
	// OnlyFiles, if set, names the files to render. That is enough to see again what is wrong within one of them.
	OnlyFiles map[string]bool
	// Review says whose keys of the values are reviewed.
	Review review.Scope
	// IsThorough adds what is too slow for every case: the size of the releases' records, and a reinstall's secrets.
	IsThorough bool

	renderings []*rendering
	results    []*Result
	// installOnly is the same case without FollowUp, once it has been asked for.
	installOnly *Case
	// abridged is set in that case.
	abridged bool
}

// Release is a release with its loaded chart and its values.
type Release struct {
	model.Release
	// Index is its place among the job's releases.
	Index  int
	Loaded Chart
	// Stored, if set, takes the place of Loaded.
	Stored *Stored
	// Objects are the parsed Manifests.
	Objects []timeline.File
	// Replaces is the other version of its chart from which it is upgraded, if there is one.
	Replaces *render.Chart
	// SharesChart is set if another release of its stack has the same chart.
	SharesChart bool
	Overrides   *values.Overrides
	// Assignments come on top of Overrides: placeholders, and what the caller tries.
	Assignments []values.Assignment
	// TakesPlaceholders is set if values may be missing only because no user has given them.
	TakesPlaceholders bool
	// isProbe is set if Assignments stand for values that were not seen.
	isProbe bool
}

// Chart is a loaded chart or, if Fault is set, the reason why Helm would not load it.
type Chart struct {
	*render.Chart
	Fault *render.Fault
}

// Label is the path by which findings name the release's chart or file.
func (r *Release) Label() string {
	if r.IsPlain() {
		return r.Manifests[0].Path
	}
	return r.Chart
}

// id is the release as a [facts.Place] names it.
func (r *Release) id() string { return path.Join(r.Namespace, r.Name, r.Part) }

// Last returns the release that is applied last.
func (c *Case) Last() *Release { return &c.Releases[len(c.Releases)-1] }

// Clone returns the same case with nothing rendered yet, for the caller to change.
func (c *Case) Clone() *Case {
	clone := *c
	clone.Releases, clone.renderings, clone.results, clone.installOnly = slices.Clone(c.Releases), nil, nil, nil
	return &clone
}

// Narrow returns a concurrent case with only some of its releases, and what those upgrade or remove.
func (c *Case) Narrow(kept []int) *Case {
	for _, index := range kept {
		for at := range c.Installed {
			if c.Releases[at].Is(&c.Releases[index].Release) {
				kept = append(slices.Clip(kept), at)
			}
		}
	}
	kept = slices.Compact(slices.Sorted(slices.Values(kept)))
	narrow := &Case{ValueSet: c.ValueSet, Kube: c.Kube, APIVersions: c.APIVersions, Concurrent: true, FollowUp: c.FollowUp, Unseen: c.Unseen, Review: c.Review, IsThorough: c.IsThorough}
	for _, index := range kept {
		release := c.Releases[index]
		release.After = nil
		for at, earlier := range kept {
			if slices.Contains(c.Releases[index].After, earlier) {
				release.After = append(release.After, at)
			}
		}
		if narrow.Releases = append(narrow.Releases, release); index < c.Installed {
			narrow.Installed++
		}
	}
	return narrow
}

// WithoutFollowUp returns the case without the upgrade that follows, reusing what has been rendered.
// It is not the whole case, so the rules that see whole lists are not run on it.
func (c *Case) WithoutFollowUp() *Case {
	if c.installOnly == nil {
		c.installOnly = c.Clone()
		c.installOnly.FollowUp, c.installOnly.abridged, c.installOnly.Releases = false, true, c.Releases
		for _, r := range c.renderings {
			c.installOnly.renderings = append(c.installOnly.renderings, &rendering{helm: r.helm, source: c, noted: r.noted, Steps: r.Steps[:len(c.Releases)]})
		}
	}
	return c.installOnly
}

// WithoutReview is WithoutFollowUp for a case whose values need no review.
func (c *Case) WithoutReview() *Case {
	bare := *c.WithoutFollowUp()
	bare.Review, bare.IsThorough, bare.renderings, bare.results = review.Templates, false, slices.Clone(bare.renderings), nil
	return &bare
}

// Within returns the case's install with only some files, and those that write to the values. step is a render of it.
func (c *Case) Within(step *Step, paths ...string) *Case {
	var names []string
	for _, output := range slices.Concat(step.Rendered.Failed, step.Rendered.Outputs) {
		if output.Writes || slices.Contains(paths, output.Path) {
			names = append(names, output.Name)
		}
	}
	return c.Only(names...)
}

// Only returns the case's install with only the files of some names.
func (c *Case) Only(names ...string) *Case {
	partial := c.Clone()
	partial.OnlyFiles, partial.Review, partial.IsThorough = map[string]bool{}, review.Templates, false
	for _, name := range names {
		partial.OnlyFiles[name] = true
	}
	return partial.WithoutFollowUp()
}
