package helmver

import (
	"fmt"
	"slices"
	"strings"
)

// Version is one published version of Helm.
type Version struct {
	Major, Minor, Patch int
	// Kube is the minor version of Kubernetes that `helm template` assumes.
	Kube int
	// Client is the minor version of Kubernetes whose client library it is built with.
	Client int
	Traits Traits
}

var releases = expand(table)

func expand(rows []row) []Version {
	var all []Version
	var traits Traits
	for _, r := range rows {
		traits = traits&^r.loses | r.gains
		for patch := r.firstPatch; patch <= r.lastPatch; patch++ {
			all = append(all, Version{r.major, r.minor, patch, r.kube, r.client, traits})
		}
	}
	return all
}

// All returns every known release, from the oldest.
func All() []Version { return slices.Clone(releases) }

// Newest returns the newest release of a known major version.
func Newest(major int) Version {
	var newest Version
	for _, r := range releases {
		if r.Major == major {
			newest = r
		}
	}
	return newest
}

func (r Version) String() string { return fmt.Sprintf("%d.%d.%d", r.Major, r.Minor, r.Patch) }

// Has reports whether the release has all the traits.
func (r Version) Has(traits Traits) bool { return r.Traits.Has(traits) }

// Current reports whether the release behaves as the newest of its major version,
// whose library is linked in. Size limits do not count, since the library is given a chart that is already loaded.
func (r Version) Current() bool {
	return r.Agrees(Newest(r.Major), ^(ExactVersion | FileSizeLimit | ArchiveSizeLimit | FolderSizeLimit | TreeSizeLimit))
}

// LastPatch reports whether the release is the newest of its minor version.
func (r Version) LastPatch() bool {
	return !slices.ContainsFunc(releases, func(other Version) bool {
		return other.Major == r.Major && other.Minor == r.Minor && other.Patch > r.Patch
	})
}

// Agrees reports whether a result that depended on the noted traits holds for both releases.
func (r Version) Agrees(other Version, noted Traits) bool {
	if noted.Has(ExactVersion) {
		return r == other
	}
	return (r.Traits^other.Traits)&noted == 0
}

// Ranges writes the releases for which holds is true as runs, such as "3.5.0-3.22.2".
// No run spans two major versions.
func Ranges(holds func(Version) bool) []string {
	ranges := []string{}
	for i := 0; i < len(releases); i++ {
		if !holds(releases[i]) {
			continue
		}
		first := releases[i]
		for i+1 < len(releases) && releases[i+1].Major == first.Major && holds(releases[i+1]) {
			i++
		}
		if first == releases[i] {
			ranges = append(ranges, first.String())
		} else {
			ranges = append(ranges, first.String()+"-"+releases[i].String())
		}
	}
	return ranges
}

// Span words the releases for which holds is true: "3.5.0 and later", "up to 3.4.2" or their ranges.
func Span(holds func(Version) bool) string {
	first := slices.IndexFunc(releases, holds)
	gap := slices.IndexFunc(releases, func(r Version) bool { return !holds(r) })
	switch {
	case first > 0 && !slices.ContainsFunc(releases[first:], func(r Version) bool { return !holds(r) }):
		return releases[first].String() + " and later"
	case gap > 0 && !slices.ContainsFunc(releases[gap:], holds):
		return "up to " + releases[gap-1].String()
	}
	return strings.Join(Ranges(holds), ", ")
}

// SpanOf words the releases that have a trait, or those that lack it.
func SpanOf(trait Traits, present bool) string {
	return Span(func(r Version) bool { return r.Has(trait) == present })
}
