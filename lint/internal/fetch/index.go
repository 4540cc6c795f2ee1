package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v2"
)

// index is the part of a repository's index.yaml that leads to the archives.
type index struct {
	APIVersion string                  `json:"apiVersion" yaml:"apiVersion"`
	Entries    map[string][]indexEntry `json:"entries" yaml:"entries"`
}

type indexEntry struct {
	Version string   `json:"version" yaml:"version"`
	Digest  string   `json:"digest" yaml:"digest"`
	URLs    []string `json:"urls" yaml:"urls"`
}

func parseIndex(data []byte) (index, error) {
	var parsed index
	if json.Unmarshal(data, &parsed) != nil {
		parsed = index{}
		// An entry of the wrong shape leaves the others usable.
		err := yaml.Unmarshal(data, &parsed)
		if _, partly := errors.AsType[*yaml.TypeError](err); err != nil && !partly {
			parsed = index{}
		}
	}
	if parsed.APIVersion == "" {
		return parsed, plainf("its index.yaml is not the index of a chart repository; check the URL and the login")
	}
	return parsed, nil
}

func (i index) find(name, wanted string) (indexEntry, error) {
	entries, known := i.Entries[name]
	if !known {
		return indexEntry{}, i.unknownChart(name)
	}
	var versions []string
	byVersion := map[string]indexEntry{}
	for _, entry := range entries {
		if _, seen := byVersion[entry.Version]; !seen && len(entry.URLs) > 0 {
			versions, byVersion[entry.Version] = append(versions, entry.Version), entry
		}
	}
	version, err := choose(newestFirst(versions), wanted)
	return byVersion[version], err
}

func (i index) unknownChart(name string) error {
	const typos = 2
	for _, other := range slices.Sorted(maps.Keys(i.Entries)) {
		if levenshtein.ComputeDistance(name, other) <= typos {
			return fmt.Errorf("the repository has no such chart; did you mean %q?", other)
		}
	}
	return errors.New("the repository has no such chart; check the name and the URL")
}
