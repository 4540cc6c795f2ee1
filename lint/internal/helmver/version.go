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

var versions = expand(table)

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

// All returns every known version, from the oldest.
func All() []Version { return slices.Clone(versions) }

// Newest returns the newest version with a known major number.
func Newest(major int) Version {
	var newest Version
	for _, v := range versions {
		if v.Major == major {
			newest = v
		}
	}
	return newest
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// Has reports whether the version has all the traits.
func (v Version) Has(traits Traits) bool { return v.Traits.Has(traits) }

// Current reports whether the version behaves as the newest of its major version,
// whose library is linked in. Size limits do not count, since the library is given a chart that is already loaded.
func (v Version) Current() bool {
	return v.Agrees(Newest(v.Major), ^(ExactVersion | FileSizeLimit | ArchiveSizeLimit | FolderSizeLimit | TreeSizeLimit))
}

// LastPatch reports whether the version is the newest patch of its minor version.
func (v Version) LastPatch() bool {
	return !slices.ContainsFunc(versions, func(other Version) bool {
		return other.Major == v.Major && other.Minor == v.Minor && other.Patch > v.Patch
	})
}

// Agrees reports whether a result that depended on the noted traits holds for both versions.
func (v Version) Agrees(other Version, noted Traits) bool {
	if noted.Has(ExactVersion) {
		return v == other
	}
	return (v.Traits^other.Traits)&noted == 0
}

// Ranges writes the versions for which holds is true as ranges, such as "3.5.0-3.22.2".
// No range spans two major versions.
func Ranges(holds func(Version) bool) []string {
	ranges := []string{}
	for i := 0; i < len(versions); i++ {
		if !holds(versions[i]) {
			continue
		}
		first := versions[i]
		for i+1 < len(versions) && versions[i+1].Major == first.Major && holds(versions[i+1]) {
			i++
		}
		if first == versions[i] {
			ranges = append(ranges, first.String())
		} else {
			ranges = append(ranges, first.String()+"-"+versions[i].String())
		}
	}
	return ranges
}

// Span describes the versions for which holds is true: "3.5.0 and later", "up to 3.4.2" or their ranges.
func Span(holds func(Version) bool) string {
	first := slices.IndexFunc(versions, holds)
	gap := slices.IndexFunc(versions, func(v Version) bool { return !holds(v) })
	switch {
	case first > 0 && !slices.ContainsFunc(versions[first:], func(v Version) bool { return !holds(v) }):
		return versions[first].String() + " and later"
	case gap > 0 && !slices.ContainsFunc(versions[gap:], holds):
		return "up to " + versions[gap-1].String()
	}
	return strings.Join(Ranges(holds), ", ")
}

// SpanOf describes the versions that have a trait, or those that lack it.
func SpanOf(trait Traits, present bool) string {
	return Span(func(v Version) bool { return v.Has(trait) == present })
}
