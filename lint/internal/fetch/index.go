package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/agnivade/levenshtein"
	"helm.sh/helm/v3/pkg/repo"
	"sigs.k8s.io/yaml"
)

// parseIndex stands in for repo.LoadIndexFile, which needs a file and logs to standard error.
func parseIndex(data []byte) (*repo.IndexFile, error) {
	var index repo.IndexFile
	var err error
	if json.Valid(data) {
		err = json.Unmarshal(data, &index)
	} else {
		err = yaml.Unmarshal(data, &index)
	}
	// An entry of the wrong shape leaves the others usable.
	if _, partly := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !partly || index.APIVersion == "" {
		return nil, plainf("its index.yaml is not the index of a chart repository; check the URL and the login")
	}
	for name, entries := range index.Entries {
		index.Entries[name] = slices.DeleteFunc(entries, isUnusable)
	}
	index.SortEntries()
	return &index, nil
}

func isUnusable(entry *repo.ChartVersion) bool {
	if entry == nil || entry.Metadata == nil || len(entry.URLs) == 0 {
		return true
	}
	_, err := semver.NewVersion(entry.Version)
	return err != nil
}

func findEntry(index *repo.IndexFile, name, wanted string) (*repo.ChartVersion, error) {
	entry, err := index.Get(name, wanted)
	if err == nil {
		return entry, nil
	}
	if errors.Is(err, repo.ErrNoChartName) {
		return nil, absentError{unknownChart(index, name)}
	}
	var versions []string
	for _, other := range index.Entries[name] {
		versions = append(versions, other.Version)
	}
	return nil, unknownVersion(slices.Compact(versions))
}

func unknownChart(index *repo.IndexFile, name string) error {
	const typos = 2
	for _, other := range slices.Sorted(maps.Keys(index.Entries)) {
		if levenshtein.ComputeDistance(name, other) <= typos {
			return fmt.Errorf("the repository has no such chart; did you mean %q?", other)
		}
	}
	return errors.New("the repository has no such chart; check the name and the URL")
}
