// Package kube knows what a Kubernetes release serves.
package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// NewestMinor is the newest release of Kubernetes 1 that is known.
const NewestMinor = 37

// Version is a release of Kubernetes 1.
type Version struct {
	Minor, Patch int
	// Suffix is what a vendor adds, such as "-gke.100".
	Suffix string
}

func parseVersion(text string) (Version, error) {
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 {
		return Version{}, fmt.Errorf("%q is not a Kubernetes version such as 1.34 or v1.34.3", text)
	}
	result := Version{Minor: int(parsed.Minor()), Patch: int(parsed.Patch())}
	if cut := strings.IndexAny(text, "-+"); cut >= 0 {
		result.Suffix = text[cut:]
	}
	return result, nil
}

func (v Version) String() string { return fmt.Sprintf("v1.%d.%d%s", v.Minor, v.Patch, v.Suffix) }

// oldestMinor is where "all" begins: the release that Helm 3.2, the oldest known, assumes.
const oldestMinor = 16

var minorRange = lazy.Regexp(`^(v?1\.\d+(?:\.\d+)?) *- *(v?1\.\d+(?:\.\d+)?)$`)

// ParseVersions reads versions, ranges such as 1.28-1.34, "all", and lists of those with commas.
// A range has one version for each minor release, and an empty text is the newest known.
// It returns them from the newest.
func ParseVersions(text string) ([]Version, error) {
	if text == "" {
		return []Version{{Minor: NewestMinor}}, nil
	}
	var versions []Version
	for item := range strings.SplitSeq(text, ",") {
		first, last, err := parseRange(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		for minor := first.Minor + 1; minor < last.Minor; minor++ {
			versions = append(versions, Version{Minor: minor})
		}
		versions = append(versions, first, last)
	}
	slices.SortFunc(versions, func(a, b Version) int {
		return cmp.Or(b.Minor-a.Minor, b.Patch-a.Patch, strings.Compare(a.Suffix, b.Suffix))
	})
	return slices.Compact(versions), nil
}

func parseRange(text string) (first, last Version, err error) {
	if text == "all" {
		return Version{Minor: oldestMinor}, Version{Minor: NewestMinor}, nil
	}
	ends := minorRange().FindStringSubmatch(text)
	if ends == nil {
		first, err = parseVersion(text)
		return first, first, err
	}
	if first, err = parseVersion(ends[1]); err != nil {
		return first, last, err
	}
	switch last, err = parseVersion(ends[2]); {
	case err != nil:
	case first.Minor > last.Minor:
		err = fmt.Errorf("the range of Kubernetes versions %q runs backwards", text)
	case last.Minor > NewestMinor:
		err = fmt.Errorf("the range of Kubernetes versions %q goes past 1.%d, the newest known", text, NewestMinor)
	}
	return first, last, err
}

// Short writes the version as people do, without what is zero: 1.34.
func (v Version) Short() string { return strings.TrimSuffix(v.String()[1:], ".0") }
