package check

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// declaredCases returns the cases that the job declares, or none if it has nothing to check.
func (l *loader) declaredCases() ([]*evaluate.Case, error) {
	if l.job.Stack || l.job.Releases[0].IsPlain() {
		return l.stackCase()
	}
	own, checkable, err := l.release(0)
	if err != nil || !checkable {
		return nil, err
	}
	if own.Loaded.Fault != nil {
		return []*evaluate.Case{{ValueSet: model.DefaultsSet, Releases: []evaluate.Release{own}}}, nil
	}
	sets := valueSets(l.job.ValueSets, own.Loaded.CIValues)
	var previous evaluate.Release
	if l.job.UpgradeFrom != "" {
		if previous, err = l.previousRelease(own); err != nil {
			return nil, err
		}
		// Skip the check for removed keys if a cached chart gets no values.
		if l.job.Archives[own.Chart] == "" || len(l.job.ValueSets) > 0 {
			own.Replaces = previous.Loaded.Chart
		}
	}
	var cases []*evaluate.Case
	for i, set := range sets {
		if own.Overrides, err = values.New(set.Values); err != nil {
			return nil, err
		}
		l.noteIgnores(set.Values.Files...)
		own.TakesPlaceholders = len(l.job.ValueSets) == 0 && i == 0
		install := &evaluate.Case{ValueSet: set.Name, Releases: []evaluate.Release{own}, FollowUp: true, Review: review.Given}
		if i == 0 {
			install.Review, install.IsThorough = review.Defaults, true
			// Someone who gives values to a packaged chart is checking those, and not the chart.
			if l.job.Explore || len(l.job.ValueSets) == 0 || l.job.Archives[own.Chart] == "" && !strings.HasSuffix(own.Chart, ".tgz") {
				install.Review = review.Chart
			}
		}
		cases = append(cases, install)
		l.result.Summary.ValueSets++
		l.result.ValueSets = append(l.result.ValueSets, set.Name)
	}
	if l.job.UpgradeFrom == "" {
		return cases, nil
	}
	upgrades, err := l.upgradeCases(previous, own, sets)
	return append(cases, upgrades...), err
}

// valueSets returns the given sets or, with none, the chart's defaults and its ci/ values.
func valueSets(given []model.ValueSet, ciValues []model.File) []model.ValueSet {
	if len(given) > 0 {
		return given
	}
	sets := []model.ValueSet{{Name: model.DefaultsSet}}
	for _, file := range ciValues {
		sets = append(sets, model.ValueSet{Name: model.CISetPrefix + path.Base(file.Path), Values: model.Values{Files: []model.File{file}}})
	}
	return sets
}

// release loads one of the job's releases, and says in the result which chart it has.
func (l *loader) release(index int) (release evaluate.Release, checkable bool, err error) {
	release, checkable, err = l.prepare(l.job.Releases[index])
	if release.Index = index; release.Loaded.Chart != nil {
		described := release.Loaded.Describe()
		l.result.Releases[index] = model.ReleaseStatus{Chart: described.Name, Version: described.Version}
	}
	return release, checkable, err
}

func (l *loader) prepare(declared model.Release) (release evaluate.Release, checkable bool, err error) {
	release = evaluate.Release{Release: declared, Index: -1, TakesPlaceholders: declared.PartialValues}
	if declared.IsPlain() {
		l.noteIgnores(declared.Manifests...)
		release.Objects = evaluate.ParseManifests(l.parser, declared)
		return release, declared.Tool != "" || l.holdsObjects(release.Objects[0]), nil
	}
	l.noteIgnores(declared.Values.Files...)
	if release.Overrides, err = values.New(declared.Values); err != nil {
		return release, false, err
	}
	if l.isStored(declared) {
		release.Stored, err = l.stored(declared)
		return release, err == nil, err
	}
	if release.Loaded, err = l.load(declared); err != nil {
		return release, false, err
	}
	if release.Loaded.Fault == nil && release.Loaded.IsLibrary() {
		l.result.Skip(model.SkipNothingToCheck, release.Label(), "%s is a library chart, which renders nothing by itself", release.Loaded.Name())
		return release, false, nil
	}
	return release, true, nil
}

// holdsObjects reports whether a file of manifests has an object, or a document that may be meant as one.
func (l *loader) holdsObjects(file timeline.File) bool {
	for _, document := range file.Documents {
		if document.Fault != "" || slices.ContainsFunc(document.Objects, func(o *manifest.Object) bool { return o.Kind != "" || o.APIVersion != "" }) {
			return true
		}
	}
	l.result.Skip(model.SkipNothingToCheck, file.Path, "it holds no Kubernetes object")
	return false
}

// onEachVersion returns the cases on the first Kubernetes version, then on the second, and so on.
func onEachVersion(cases []*evaluate.Case, versions []kube.Version) []*evaluate.Case {
	var all []*evaluate.Case
	for i, version := range versions {
		for _, c := range cases {
			c = c.Clone()
			c.Kube, c.IsThorough = version, c.IsThorough && i == 0
			all = append(all, c)
		}
	}
	return all
}
