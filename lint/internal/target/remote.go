package target

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// RemoteCharts returns the charts in repositories and registries that the request names, which must be fetched.
func (s *Selector) RemoteCharts() ([]model.ChartRef, error) {
	r := s.request
	var refs []model.ChartRef
	for _, path := range r.Paths {
		if ref, isRemote := s.remoteChart(path); isRemote {
			if refs = append(refs, ref); r.UpgradeFromVersion != "" {
				ref.Version = r.UpgradeFromVersion
				refs = append(refs, ref)
			}
		}
	}
	if len(refs) == 0 && r.Repo+r.Version+r.UpgradeFromVersion != "" {
		return nil, errors.New("--repo, --version and --upgrade-from-version go with a remote chart: oci://HOST/PATH/CHART, CHART --repo URL, or ALIAS/CHART for a repository of helm repo add")
	}
	return refs, nil
}

// remoteChart reads a path as Helm reads a chart's name. A local path wins over an alias.
func (s *Selector) remoteChart(path string) (ref model.ChartRef, isRemote bool) {
	r := s.request
	switch alias, name, _ := strings.Cut(path, "/"); {
	case r.ChangedFiles || path == "-":
		return ref, false
	case strings.HasPrefix(path, "oci://"):
		ref = model.OCIChart(path)
	case r.Repo != "":
		ref = model.ChartRef{Repository: r.Repo, Name: path}
	case name != "" && !strings.Contains(name, "/") && !s.files.Has(path) && s.Caches.URLOf(alias) != "":
		ref = model.ChartRef{Repository: s.Caches.URLOf(alias), Name: name}
	default:
		return ref, false
	}
	ref.Version, ref.PlainHTTP = cmp.Or(ref.Version, r.Version), r.PlainHTTP
	return ref, true
}

// cachedChart returns the path to report for a chart that has been fetched.
func (s *Selector) cachedChart(ref model.ChartRef) (string, error) {
	found := s.Caches.FindCached(ref)
	if found.Path == "" {
		return "", fmt.Errorf("%s: %s", ref, found.Problem)
	}
	label := s.Caches.Label(ref, found)
	if note := label + " is from the cache, and may be out of date: " + found.Problem; found.Problem != "" && !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
	return label, nil
}

// addRemote makes a remote chart known by the path to report, with the version that it is upgraded from.
func (s *Selector) addRemote(ref model.ChartRef) (label string, err error) {
	if label, err = s.cachedChart(ref); err != nil || s.request.UpgradeFromVersion == "" {
		return label, err
	}
	ref.Version = s.request.UpgradeFromVersion
	s.previousOf[label], err = s.cachedChart(ref)
	return label, err
}

// addDependencies finds the dependencies that a target's charts lack, and the archives of its cached charts.
func (s *Selector) addDependencies(t *Target) {
	charts := []string{t.Job.UpgradeFrom}
	for _, release := range slices.Concat(t.Job.Releases, t.Job.Existing) {
		charts = append(charts, release.Chart)
	}
	slices.Sort(charts)
	for _, path := range slices.Compact(charts) {
		if archive := s.Caches.Archives[path]; archive != "" {
			if t.Job.Archives == nil {
				t.Job.Archives = map[string]string{}
			}
			t.Job.Archives[path] = archive
		} else if path != "" {
			dependencies, wanted := s.resolver.Dependencies(path)
			t.Job.Dependencies = append(t.Job.Dependencies, dependencies...)
			t.Wants = append(t.Wants, wanted...)
		}
	}
}

// WantedBy lists each chart that some targets could take from the cache, once.
func (s *Selector) WantedBy(targets []Target) []model.ChartRef {
	var wanted []model.ChartRef
	seen := map[model.ChartRef]bool{}
	for _, t := range targets {
		for _, ref := range t.Wants {
			if ref.PlainHTTP = ref.PlainHTTP || s.request.PlainHTTP; !seen[ref] {
				seen[ref], wanted = true, append(wanted, ref)
			}
		}
	}
	return wanted
}
