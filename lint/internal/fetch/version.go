package fetch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v3/pkg/registry"
)

// isExact tells whether a text is one whole version. Helm reads 1.2 as a range.
func isExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

func sameVersion(a, b string) bool {
	first, errA := semver.NewVersion(a)
	second, errB := semver.NewVersion(b)
	return errA == nil && errB == nil && first.Equal(second)
}

// digestIn returns the digest of sha256:HEX or TAG@sha256:HEX.
func digestIn(version string) (digest.Digest, bool) {
	found, err := digest.Parse(version[strings.LastIndex(version, "@")+1:])
	return found, err == nil
}

// versionOfTag undoes Helm's spelling of + as _, which a tag needs. A tag that is no version stays as it is.
func versionOfTag(tag string) string {
	if version := strings.ReplaceAll(tag, "_", "+"); isExact(version) {
		return version
	}
	return tag
}

// newestFirst sorts versions, and drops what is none.
func newestFirst(texts []string) []string {
	var versions []*semver.Version
	for _, text := range texts {
		if version, err := semver.NewVersion(text); err == nil {
			versions = append(versions, version)
		}
	}
	slices.SortStableFunc(versions, func(a, b *semver.Version) int { return b.Compare(a) })
	sorted := make([]string, len(versions))
	for i, version := range versions {
		sorted[i] = version.Original()
	}
	return sorted
}

// choose picks as Helm does from versions that are sorted newest first: the same text, or else the first in range.
func choose(versions []string, wanted string) (string, error) {
	if version, err := registry.GetTagMatchingVersionOrConstraint(versions, wanted); err == nil {
		return version, nil
	}
	return "", unknownVersion(versions)
}

func unknownVersion(versions []string) error {
	const shown = 5
	if len(versions) == 0 {
		return errors.New("the chart has no versions there; check its name, or name a tag or a digest")
	}
	return absentError{fmt.Errorf("there is no such version; name one that exists, of which the newest are %s",
		strings.Join(versions[:min(shown, len(versions))], ", "))}
}
