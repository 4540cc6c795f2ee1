package discover

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/argo"
	"github.com/chartguard/chartguard/lint/internal/deployer/fleet"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
	"github.com/chartguard/chartguard/lint/internal/deployer/foreign"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/deployer/terraform"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// scan is what a folder holds that could lead to releases.
type scan struct {
	// files may declare releases, and sources may hold Flux's sources.
	files, sources []model.File
	// projects may hold the projects of Argo CD.
	projects []model.File
	// modules holds all files of Terraform, gitRepos may hold those of Fleet, and inflating are kustomizations with helmCharts.
	modules, gitRepos, inflating []model.File
	// foreign may declare deployments that no reader follows.
	foreign []model.File
	// shaped may hold releases that only their shape tells, and inJSON objects that declare some. Only a change looks for those.
	shaped, inJSON []model.File
	// instances may hold the values from which the Flux Operator's chart makes a FluxInstance.
	instances []model.File
	// commentedOut holds the files that only a comment of a kustomization lists.
	commentedOut map[string]bool
	// settings may configure a tool itself.
	settings []model.File
	// charts may render releases.
	charts []string
	// listedBy holds, for a file or a folder, the folders whose kustomizations list it.
	listedBy map[string][]string
	// components holds the folders that are only ever a part of others.
	components map[string]bool
}

// notDeployed are the folders in which no tree starts, besides hidden ones and docs at the top. Further down, that
// may well be the name of an app.
var notDeployed = []string{"node_modules", "testdata", "example", "examples"}

var yamlName = lazy.Regexp(`\.ya?ml(\.gotmpl)?$`)

// mayDeclareThroughDependency reports whether a text may be the Chart.yaml or the values of a chart whose dependency
// renders releases.
func mayDeclareThroughDependency(text []byte) bool {
	return slices.ContainsFunc([]string{"repoURL", "argocd-apps", "flux2-sync"}, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

func newScan() *scan {
	return &scan{listedBy: map[string][]string{}, components: map[string]bool{}, commentedOut: map[string]bool{}}
}

func mayBeDeployers(name string) bool {
	return yamlName().MatchString(name) || kustomize.IsFileName(name) || isTerraforms(name)
}

// isOtherData reports whether a file is in a format in which deployments are declared too, though no tree starts at it.
func isOtherData(name string) bool {
	return !mayBeDeployers(name) && slices.Contains([]string{".json", ".toml", ".hcl"}, path.Ext(name))
}

func isTerraforms(name string) bool { return terraform.IsSource(name) || terraform.IsVariables(name) }

func (f *finder) excludes(name string) bool {
	return slices.ContainsFunc(f.request.Exclude, func(pattern string) bool { return workspace.Matches(pattern, name) })
}

// scanFolder reads each file below a folder that may be a deployer's, once. It follows no links, and passes over what it may not read.
func (f *finder) scanFolder(top string) *scan {
	if f.scans[top] != nil {
		return f.scans[top]
	}
	s := newScan()
	f.scans[top] = s
	var visit func(folder, inChart string)
	visit = func(folder, inChart string) {
		if f.At(folder); inChart == "" && chart.IsFolder(f.Files.Shared(), folder) {
			inChart = folder
		}
		entries, _ := f.Files.Shared().ReadDir(folder)
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			switch {
			case f.excludes(name):
			case entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !slices.Contains(notDeployed, entry.Name()) && name != path.Join(top, "docs"):
				visit(name, inChart)
			case entry.Type().IsRegular() && mayBeDeployers(name):
				data, _ := f.Files.Shared().ReadRegular(name, f.Limits.FileSize)
				s.add(model.File{Path: name, Data: data}, inChart)
				if len(f.Changed) > 0 {
					s.addShaped(model.File{Path: name, Data: data})
				}
			case entry.Type().IsRegular() && isOtherData(name) && len(f.Changed) > 0:
				// It gets a record of its own, or the JSON report of the last run would count as an input of this one.
				data, _ := f.Files.Recorded().ReadRegular(name, f.Limits.FileSize)
				s.addOtherData(model.File{Path: name, Data: data})
			}
		}
	}
	visit(top, "")
	return s
}

func (s *scan) add(file model.File, inChart string) {
	// A bundle's folder may be its chart.
	if fleet.IsBundle(file.Path, nil) && path.Dir(file.Path) == inChart {
		inChart = ""
	}
	if argo.MayConfigure(file.Data) {
		s.settings = append(s.settings, model.File{Path: file.Path, Data: []byte(textfile.Decode(file.Data))})
	}
	if inChart != "" {
		isTemplate := strings.HasPrefix(file.Path, path.Join(inChart, "templates")) || path.Dir(file.Path) == inChart
		if isTemplate && !slices.Contains(s.charts, inChart) && (mayRender(file.Data, releaseKinds()) || mayDeclareThroughDependency(file.Data)) {
			s.charts = append(s.charts, inChart)
		}
		return
	}
	file.Data = []byte(textfile.Decode(file.Data))
	if flux.MayHoldInstance(file.Data) {
		s.instances = append(s.instances, file)
	}
	if !isTerraforms(file.Path) && foreign.MayDeclare(file) {
		s.foreign = append(s.foreign, file)
	}
	if deployer.Mentions(file.Data, argo.Project) {
		s.projects = append(s.projects, file)
	}
	if deployer.Mentions(file.Data, fleet.GitRepo) {
		s.gitRepos = append(s.gitRepos, file)
	}
	switch {
	case isTerraforms(file.Path):
		if s.modules = append(s.modules, file); isClaimed(file) {
			s.files = append(s.files, file)
		}
	case kustomize.IsFileName(file.Path) && !deployer.Mentions(topLevel(file.Data), applierKinds()...):
		s.addKustomization(file)
	case deployer.Mentions(file.Data, releaseKinds()...) || isClaimed(file):
		s.files = append(s.files, file)
	case bytes.Contains(file.Data, []byte("source.toolkit.fluxcd.io/")):
		s.sources = append(s.sources, file)
	}
}

func (s *scan) addShaped(file model.File) {
	file.Data = []byte(textfile.Decode(file.Data))
	if !isTerraforms(file.Path) && foreign.MayHaveShape(file.Data) {
		s.shaped = append(s.shaped, file)
	}
}

// addOtherData is add for a file at which no tree starts.
func (s *scan) addOtherData(file model.File) {
	file.Data = []byte(textfile.Decode(file.Data))
	s.addShaped(file)
	if path.Ext(file.Path) != ".json" {
		return
	}
	if foreign.MayDeclare(file) {
		s.foreign = append(s.foreign, file)
	}
	if deployer.Mentions(file.Data, releaseKinds()...) {
		s.inJSON = append(s.inJSON, file)
	}
}

var indented = lazy.Regexp(`(?m)^[ \t-].*$`)

// topLevel returns the lines of a text that are not indented.
func topLevel(text []byte) []byte { return indented().ReplaceAll(text, nil) }

var commentedEntry = lazy.Regexp(`#[ \t#-]*["']?([\w./-]+)`)

func (s *scan) addKustomization(file model.File) {
	documents, _ := yamlpos.Documents(file.Path, file.Data)
	folder := path.Dir(file.Path)
	for _, match := range commentedEntry().FindAllSubmatch(file.Data, -1) {
		s.commentedOut[path.Join(folder, string(match[1]))] = true
	}
	for _, document := range documents {
		s.components[folder] = yamlpos.Field(document, "kind").Value == "Component"
		if len(yamlpos.Field(document, "helmCharts").Content) > 0 {
			s.inflating = append(s.inflating, file)
		}
		for _, key := range []string{"resources", "bases", "components", "patches", "patchesStrategicMerge"} {
			for _, entry := range yamlpos.Field(document, key).Content {
				listed := path.Join(folder, cmp.Or(entry.Value, yamlpos.Field(entry, "path").Value))
				if listed != folder && !slices.Contains(s.listedBy[listed], folder) {
					s.listedBy[listed] = append(s.listedBy[listed], folder)
				}
			}
		}
	}
}

// topsOf returns the kustomizations that lead to a file, and that no other lists.
func (s *scan) topsOf(file string) []string {
	var tops []string
	seen := map[string]bool{}
	for pending := slices.Clone(s.listedBy[file]); len(pending) > 0; pending = pending[1:] {
		if folder := pending[0]; !seen[folder] {
			if seen[folder], pending = true, append(pending, s.listedBy[folder]...); len(s.listedBy[folder]) == 0 && !s.components[folder] {
				tops = append(tops, folder)
			}
		}
	}
	return tops
}

// isSwitchedOff reports whether a file lies beside a kustomization, and none lists it.
func (s *scan) isSwitchedOff(file string) bool {
	_, hasKustomization := s.components[path.Dir(file)]
	return hasKustomization && len(s.listedBy[file]) == 0
}

// isAppliedByHand reports whether a file lies beside a kustomization that has never had a part in declaring releases.
// Such a file is not switched off: it is an Application that deploys its own folder, or the like.
func (s *scan) isAppliedByHand(file string) bool {
	folder := path.Dir(file)
	return !s.commentedOut[file] && len(s.listedBy[folder]) == 0 &&
		!slices.ContainsFunc(s.files, func(other model.File) bool { return slices.Contains(s.listedBy[other.Path], folder) })
}

// filesDeclaring returns the files of the repository around a path that have one of a tool's objects.
func (f *finder) filesDeclaring(near, kind, name string) (paths []string) {
	s := f.scanFolder(f.Files.Display(f.Files.RepositoryOf(path.Dir(near)).Root))
	files := s.files
	if kind == argo.Project.Name {
		files = s.projects
	}
	for _, file := range files {
		objects, _ := f.ObjectsOf(file)
		if slices.ContainsFunc(objects, func(o deployer.Object) bool { return o.Kind == kind && o.Name == name }) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// settingsNear returns the files of the repository around a path that may configure a tool.
func (f *finder) settingsNear(near string) []model.File {
	return f.scanFolder(f.Files.Display(f.Files.RepositoryOf(path.Dir(near)).Root)).settings
}
