// Package kube knows what a Kubernetes release serves.
package kube

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// NewestMinor is the newest release of Kubernetes 1 that is known.
const NewestMinor = 37

// Version is a release of Kubernetes 1.
type Version struct {
	Minor, Patch int
	// Suffix is what a vendor adds, such as "-gke.100".
	Suffix string
}

// ParseVersion reads a version as --kube-version takes it. An empty text is the newest known.
func ParseVersion(text string) (Version, error) {
	if text == "" {
		return Version{Minor: NewestMinor}, nil
	}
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
