package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v2"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/repo"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// listedIndex is the part of an index that is needed. A large one holds far more, which would cost much memory.
type listedIndex struct {
	APIVersion string `yaml:"apiVersion"`
	Entries    map[string][]struct {
		Name    string   `yaml:"name"`
		Version string   `yaml:"version"`
		Digest  string   `yaml:"digest"`
		URLs    []string `yaml:"urls"`
	} `yaml:"entries"`
}

var (
	// chartStart matches the line with which Helm begins the versions of a chart.
	chartStart = lazy.Regexp(`(?m)^  [\w"'][^\n]*:\r?$`)
	anchor     = lazy.Regexp(`[:-] &\w+\s`)
)

// partsOf cuts an index between its charts, into texts that parse by themselves. The parser's tree takes ten times the
// size of its text, and no worker's limit on memory holds here.
func partsOf(data []byte) (parts [][]byte) {
	const partSize = 1 << 20
	var head []byte
	for len(data) > partSize && (head != nil || !anchor().Match(data)) {
		lineStart := partSize + bytes.IndexByte(data[partSize:], '\n') + 1
		next := chartStart().FindIndex(data[lineStart:])
		if next == nil {
			break
		}
		parts = append(parts, slices.Concat(head, data[:lineStart+next[0]]))
		head, data = []byte("entries:\n"), data[lineStart+next[0]:]
	}
	return append(parts, slices.Concat(head, data))
}

// parseIndex stands in for repo.LoadIndexFile, which needs a file and logs to standard error.
func parseIndex(data []byte) (*repo.IndexFile, error) {
	var listed listedIndex
	for _, part := range partsOf(data) {
		err := yaml.Unmarshal(part, &listed)
		// An entry of the wrong shape leaves the others usable.
		if _, partly := errors.AsType[*yaml.TypeError](err); err != nil && !partly {
			listed.APIVersion = ""
			break
		}
	}
	if listed.APIVersion == "" {
		return nil, plainf("its index.yaml is not the index of a chart repository; check the URL and the login")
	}
	index := repo.NewIndexFile()
	for name, entries := range listed.Entries {
		versions := repo.ChartVersions{}
		for _, entry := range entries {
			versions = append(versions, &repo.ChartVersion{Metadata: &chart.Metadata{Name: entry.Name, Version: entry.Version}, Digest: entry.Digest, URLs: entry.URLs})
		}
		index.Entries[name] = slices.DeleteFunc(versions, isUnusable)
	}
	index.SortEntries()
	return index, nil
}

func isUnusable(entry *repo.ChartVersion) bool {
	if len(entry.URLs) == 0 {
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
