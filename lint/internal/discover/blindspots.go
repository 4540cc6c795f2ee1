package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/foreign"
	"github.com/chartguard/chartguard/lint/internal/deployer/k3s"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/deployer/terraform"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// findBlindSpots names each file that declares a deployment and has no part in any tree.
func (f *finder) findBlindSpots() {
	f.found.Declarations, f.found.Unparsed, f.found.Unreadable = map[string]bool{}, map[string]string{}, map[string]string{}
	scans := []*scan{f.scanChanged()}
	for _, folder := range slices.Concat(f.request.Folders, f.request.Accounted) {
		scans = append(scans, f.scanFolder(folder))
	}
	var own, others, shaped, modules []model.File
	for _, s := range scans {
		own, others = slices.Concat(own, s.files, s.inflating, s.inJSON), append(others, s.foreign...)
		shaped, modules = append(shaped, s.shaped...), append(modules, s.modules...)
	}
	for _, file := range distinct(own) {
		f.accountFor(file)
	}
	for _, t := range f.strays {
		if f.Files.IsFolder(t.Entry) || kustomize.IsFileName(t.Entry) {
			f.found.BlindSpots = append(f.found.BlindSpots, deployer.BlindSpot{Kind: deployer.Stray, File: t.Entry, Reason: strayReason, Content: t.Entry, Feeds: t.ChangedReads()})
		}
	}
	// A HelmChart is followed unless another tool applies it.
	others = slices.DeleteFunc(distinct(others), func(file model.File) bool {
		return deployer.Mentions(file.Data, k3s.Kinds...) && !slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.Tool != model.K3s && t.Inputs[file.Path] })
	})
	for _, deployment := range foreign.Find(f.Files, others) {
		f.addForeign(deployer.Unfollowed, deployment)
	}
	for _, file := range distinct(shaped) {
		if deployment, isFound := foreign.FindByShape(f.Files, file); isFound && !f.hasKnownUse(file) {
			f.addForeign(deployer.Suspected, deployment)
		}
	}
	if len(f.Changed) > 0 {
		f.found.BlindSpots = append(f.found.BlindSpots, terraform.BlindSpots(f.Reader, distinct(modules), f.isRead)...)
	}
}

func (f *finder) addForeign(kind deployer.BlindSpotKind, deployment foreign.Deployment) {
	f.found.BlindSpots = append(f.found.BlindSpots, deployer.BlindSpot{
		Kind: kind, File: deployment.File, Reason: deployment.What + ", which chartguard does not follow", Content: deployment.Content,
		DeclaredIn: f.ChangedAmong(deployment.File), Feeds: f.Feeding(deployment.Reads), Patterns: deployment.Reads,
	})
}

// valuesOrTest matches, from a chart's folder, the files that give the chart values.
var valuesOrTest = lazy.Regexp(`values|^(ci|(unit)?tests?)/`)

// hasKnownUse reports whether a file belongs to a deployer that has a reader, to a chart, or to chartguard itself.
func (f *finder) hasKnownUse(file model.File) bool {
	folder, isInChart := chart.Enclosing(f.Files, path.Dir(file.Path))
	isCharts := isInChart && (chart.IsHelmsOwn(f.Files, file.Path) || valuesOrTest().MatchString(f.Files.RelativeTo(folder, file.Path)))
	isConfig := file.Path == f.request.Config || strings.HasPrefix(path.Base(file.Path), ".chartguard.")
	return isCharts || isConfig || isClaimed(file) || kustomize.IsFileName(file.Path) ||
		slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.HasRead(file.Path) })
}

func distinct(files []model.File) []model.File {
	slices.SortStableFunc(files, func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b model.File) bool { return a.Path == b.Path })
}

// scanChanged reads the changed files wherever they lie, since a search passes over hidden folders, links and charts.
// It leaves out examples, test data, and the files that Helm itself takes from a chart.
func (f *finder) scanChanged() *scan {
	s := newScan()
	for _, changed := range slices.Sorted(maps.Keys(f.Changed)) {
		name := f.Files.Display(changed)
		isAccounted := slices.ContainsFunc(f.request.Accounted, func(folder string) bool {
			return workspace.Contains(folder, name) && !isSample(f.Files.RelativeTo(folder, name))
		})
		if !isAccounted || !mayBeDeployers(name) && !isOtherData(name) || f.excludes(name) || chart.IsHelmsOwn(f.Files, name) {
			continue
		}
		data, err := f.readChanged(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !f.Files.IsFolder(name) {
			f.found.Unreadable[changed] = err.Error()
		}
		if err != nil {
			continue
		}
		file := model.File{Path: name, Data: data}
		if isOtherData(name) {
			s.addOtherData(file)
			continue
		}
		s.add(file, "")
		s.addShaped(file)
		if _, err := yamlpos.Documents(name, []byte(textfile.Decode(data))); err != nil && !isTerraforms(name) {
			f.found.Unparsed[changed] = err.Error()
		}
	}
	return s
}

func (f *finder) readChanged(name string) ([]byte, error) {
	if !f.Files.RepositoryOf(".").Holds(name) {
		return nil, fmt.Errorf("%s leads out of the repository", name)
	}
	return f.Files.ReadRegular(name, f.Limits.FileSize)
}

func isSample(name string) bool {
	return strings.HasPrefix(name, "docs/") || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return slices.Contains(notDeployed, folder) })
}

const strayReason = "it declares releases, and nothing that was checked leads to it; name it as a path or under files in the config, or list it under exclude"

// templateLine matches an action that no YAML could hold, as against one in a quoted text.
var templateLine = lazy.Regexp(`(?m)^\s*(\{\{|\{%|[$%]\{)`)

// accountFor adds the blind spot of a file that may declare releases, unless a tree has it.
func (f *finder) accountFor(file model.File) {
	spot := deployer.BlindSpot{Kind: deployer.Stray, File: file.Path, Reason: strayReason, DeclaredIn: f.ChangedAmong(file.Path)}
	documents, err := yamlpos.Documents(file.Path, file.Data)
	isState := isClaimed(file)
	if err != nil {
		documents = []*yaml.Node{{Kind: yaml.ScalarNode, Value: string(file.Data)}}
	} else if !isState && !kustomize.IsFileName(file.Path) && len(f.objectsOfKinds(file, releaseKinds()...)) == 0 {
		return
	}
	if spot.Content = yamlpos.Digest(documents...); len(spot.DeclaredIn) > 0 {
		f.found.Declarations[spot.Content] = true
	}
	isEntry := slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.Entry == file.Path })
	switch {
	case f.isRead(file.Path) || isEntry || f.isHidden(file.Path) || f.isGiven(file.Path):
		return
	case !isState && f.isLeftOut(file.Path) && !f.isInChart(file.Path):
		spot.Kind, spot.Reason = deployer.SwitchedOff, "it declares releases, and the kustomization above it leaves it out, so nothing deploys them"
	case err != nil && !isState:
		if spot.Kind, spot.Reason = deployer.Broken, "it may declare releases, and cannot be read: "+err.Error(); templateLine().Match(file.Data) {
			spot.Kind, spot.Reason = deployer.Unfollowed, "it is a template of releases, and nothing says what fills it in; list it under exclude in the config"
		}
	}
	if isOtherData(file.Path) {
		// No tree starts at such a file, so only its texts say what it would read.
		for _, document := range documents {
			spot.Feeds = append(spot.Feeds, f.Feeding(foreign.NamedPaths(f.Files, f.Files.Abs(path.Dir(file.Path)), yamlpos.Scalars(document)))...)
		}
	}
	for _, t := range f.strays {
		if t.Entry == file.Path {
			spot.Feeds = append(spot.Feeds, t.ChangedReads()...)
		}
	}
	f.found.BlindSpots = append(f.found.BlindSpots, spot)
}

// isLeftOut reports whether a file lies in a folder that was built, or beside a kustomization that a build has used.
func (f *finder) isLeftOut(name string) bool {
	return f.isBelowRead(name) || f.isRead(kustomize.FileIn(f.Files, path.Dir(name)))
}

func (f *finder) isGiven(name string) bool {
	return slices.ContainsFunc(f.Given, func(file model.File) bool { return file.Path == name })
}

func (f *finder) isInChart(name string) bool {
	_, isInChart := chart.Enclosing(f.Files, path.Dir(name))
	return isInChart
}
