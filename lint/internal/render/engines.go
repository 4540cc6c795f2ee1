package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	commonv4 "helm.sh/helm/v4/pkg/chart/common"
	valuesv4 "helm.sh/helm/v4/pkg/chart/common/util"
	chartv4 "helm.sh/helm/v4/pkg/chart/v2"
	chartutilv4 "helm.sh/helm/v4/pkg/chart/v2/util"
	enginev4 "helm.sh/helm/v4/pkg/engine"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// RunHelm is the Engine that hands the chart to the linked Helm library of the request's major
// version. From the stored chart on, it shares no step with the emulator.
func RunHelm(r *Rendered, leftOut map[string]bool) ([]File, error) {
	return runHelm(r, templateEdits{leftOut: leftOut})
}

// CheckWithHelm returns an Engine that repeats a render as RunHelm does, but without the seconds that
// generating keys can take. Those fields hold stand-ins. It may skip the files that the request does not want.
func CheckWithHelm(emulated *Rendered) Engine {
	return func(r *Rendered, leftOut map[string]bool) ([]File, error) {
		replaced := false
		changes := templateEdits{leftOut: leftOut, unwanted: r.unwanted(), rewrite: func(text string) string {
			cheap := r.Prepared.Chart.library.WithoutKeyGeneration(text)
			replaced = replaced || cheap != text
			return cheap
		}}
		files, err := runHelm(r, changes)
		if err != nil && (replaced || len(changes.unwanted) > 0) && !emulated.failedWith(err) {
			// A template may have looked into a stand-in, or included a file that was skipped.
			return RunHelm(r, leftOut)
		}
		return files, err
	}
}

// failedWith reports whether the render was stopped by `fail` or `required`, with the same message as Helm's err.
func (r *Rendered) failedWith(err error) bool {
	var failure *emulator.Error
	return errors.As(err, &failure) && failure.Kind == emulator.Failed && len(r.Faults) > 0 && r.Faults[0].Kind.Deliberate() &&
		slices.Equal(strings.Fields(r.Faults[0].Cause), strings.Fields(failure.Cause))
}

// templateEdits are what is changed in the templates before Helm gets them.
type templateEdits struct {
	// leftOut and unwanted hold paths. The first are not run, and the second not even parsed unless others need them.
	leftOut, unwanted map[string]bool
	rewrite           func(text string) string
}

// unwanted returns the paths of the templates that the request has no use for. A subchart with aliases has each
// template under several names.
func (r *Rendered) unwanted() map[string]bool {
	if r.Request.Only == nil {
		return nil
	}
	paths := map[string]bool{}
	for name, path := range r.Prepared.set.paths {
		unwanted, seen := paths[path]
		paths[path] = !r.Request.Only[name] && (unwanted || !seen)
	}
	return paths
}

// isShared reports whether other templates may need one: for its defines, or because they include it by its name.
func isShared(template *chart.File, includingLines []byte) bool {
	name := path.Base(template.Name)
	return strings.HasPrefix(name, "_") || hasDefine(template.Data) || bytes.Contains(includingLines, []byte(name))
}

// hasDefine looks for the word at the start of an action. Dashboards are large, and often have it elsewhere.
func hasDefine(text []byte) bool {
	for {
		before, after, found := bytes.Cut(text, []byte("define"))
		if !found || bytes.HasSuffix(bytes.TrimRight(before, " \t\r\n-"), []byte("{{")) {
			return found
		}
		text = after
	}
}

// includingLines returns the lines of a chart's templates that build the name of another.
func (sc *storedChart) includingLines() (lines []byte) {
	for _, template := range sc.chart.Templates {
		for line := range bytes.Lines(template.Data) {
			if bytes.Contains(line, []byte("BasePath")) {
				lines = append(lines, line...)
			}
		}
	}
	return lines
}

func runHelm(r *Rendered, changes templateEdits) ([]File, error) {
	if r.Request.At != nil {
		r.Request.At(r.Prepared.Chart.Path)
	}
	run := runHelm3
	if r.Request.Helm.Major >= 4 {
		run = runHelm4
	}
	texts, err := run(r, changes)
	if err != nil {
		return nil, r.Prepared.set.explain(err, r.Prepared.Chart.Path)
	}
	files := make([]File, 0, len(texts))
	for name, text := range texts {
		files = append(files, File{name, r.Prepared.set.pathOf(name, r.Prepared.Chart.Path), text})
	}
	return files, nil
}

func (s *templateSet) pathOf(name, fallback string) string {
	if known, ok := s.paths[name]; ok {
		return known
	}
	return fallback
}

func runHelm3(r *Rendered, changes templateEdits) (map[string]string, error) {
	root := r.Prepared.Chart.root.forHelm3(changes, r.Request.NextVersion)
	given := model.CopyMap(r.Prepared.Given)
	if err := chartutil.ProcessDependenciesWithMerge(root, given); err != nil {
		return nil, err
	}
	coalesced, err := chartutil.CoalesceValues(root, given)
	if err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion(r.kubeVersion())
	capabilities.APIVersions = slices.Concat(r.Request.Cluster.APIVersions, r.Request.CustomAPIs)
	capabilities.HelmVersion.Version = "v" + r.Request.Helm.String()
	top := chartutil.Values{"Values": coalesced, "Release": r.Request.release(), "Capabilities": capabilities}
	return engine.RenderWithClientProvider(root, top, lookupClient{answer: r.Request.Lookup})
}

func runHelm4(r *Rendered, changes templateEdits) (map[string]string, error) {
	root, err := r.Prepared.Chart.root.forHelm4(&coalescer{helm: r.Request.Helm}, changes, r.Request.NextVersion)
	if err != nil {
		return nil, err
	}
	given := model.CopyMap(r.Prepared.Given)
	if err := chartutilv4.ProcessDependencies(root, given); err != nil {
		return nil, err
	}
	coalesced, err := valuesv4.CoalesceValues(root, given)
	if err != nil {
		return nil, err
	}
	version, capabilities := r.kubeVersion(), commonv4.DefaultCapabilities.Copy()
	capabilities.KubeVersion = commonv4.KubeVersion{Version: version.Version, Major: version.Major, Minor: version.Minor}
	capabilities.APIVersions = slices.Concat(r.Request.Cluster.APIVersions, r.Request.CustomAPIs)
	capabilities.HelmVersion.Version = "v" + r.Request.Helm.String()
	top := commonv4.Values{"Values": coalesced, "Release": r.Request.release(), "Capabilities": capabilities}
	return enginev4.RenderWithClientProvider(root, top, lookupClient{answer: r.Request.Lookup})
}

// forHelm3 copies what Helm's dependency processing rewrites.
func (sc *storedChart) forHelm3(changes templateEdits, nextVersion bool) *chart.Chart {
	metadata := *sc.chart.Metadata
	if nextVersion {
		metadata = *asNextVersion(&metadata)
	}
	if metadata.Dependencies != nil {
		metadata.Dependencies = make([]*chart.Dependency, len(metadata.Dependencies))
		for i, entry := range sc.chart.Metadata.Dependencies {
			metadata.Dependencies[i] = new(*entry)
		}
	}
	copied := &chart.Chart{Metadata: &metadata, Values: sc.chart.Values, Files: sc.chart.Files}
	including := sync.OnceValue(sc.includingLines)
	for _, template := range sc.chart.Templates {
		if changes.unwanted[sc.paths[template.Name]] && !isShared(template, including()) {
			continue
		}
		if changes.rewrite != nil && emulator.MayGenerateKeys(template.Data) {
			template = &chart.File{Name: template.Name, Data: []byte(changes.rewrite(string(template.Data)))}
		}
		if changes.leftOut[sc.paths[template.Name]] {
			// As a partial it is not run, but its defines still count.
			folder, name := path.Split(template.Name)
			template = &chart.File{Name: folder + "_" + name, Data: template.Data}
		}
		copied.Templates = append(copied.Templates, template)
	}
	for _, child := range sc.children {
		copied.AddDependency(child.forHelm3(changes, false))
	}
	return copied
}

func (sc *storedChart) forHelm4(reader *coalescer, changes templateEdits, nextVersion bool) (*chartv4.Chart, error) {
	alone := storedChart{chart: sc.chart, paths: sc.paths}
	source, converted := alone.forHelm3(changes, nextVersion), &chartv4.Chart{}
	metadata, err := json.Marshal(source.Metadata)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(metadata, &converted.Metadata); err != nil {
		return nil, err
	}
	if converted.Values, err = reader.defaultsOf(sc); err != nil {
		return nil, err
	}
	for _, file := range source.Templates {
		converted.Templates = append(converted.Templates, &commonv4.File{Name: file.Name, Data: file.Data})
	}
	for _, file := range source.Files {
		converted.Files = append(converted.Files, &commonv4.File{Name: file.Name, Data: file.Data})
	}
	for _, child := range sc.children {
		dependency, err := child.forHelm4(reader, changes, false)
		if err != nil {
			return nil, err
		}
		converted.AddDependency(dependency)
	}
	return converted, nil
}

var (
	errorPlace      = regexp.MustCompile(`(?:^|template: |error at \(|\n)([^\s:()]+/templates/[^:\n]+):(\d+)`)
	errorExpression = regexp.MustCompile(`(?s).*executing "[^"]*" at <(.*?)>:\s+(.*)$`)
	errorCause      = regexp.MustCompile(`(?s)^(parse|execution) error (?:at|in) \(.*?\): (.*)$`)
)

// explain reads the places and the cause out of an error of Helm's, which has only its text.
func (s *templateSet) explain(err error, chartPath string) *emulator.Error {
	text := err.Error()
	explained := &emulator.Error{Kind: emulator.Execution, Site: emulator.Site{Path: chartPath}, Cause: text}
	if places := errorPlace.FindAllStringSubmatch(text, -1); places != nil {
		innermost := places[len(places)-1]
		// After a `template` action, Helm names only the partial.
		if outermost := places[0][1]; !strings.HasPrefix(path.Base(outermost), "_") {
			explained.Template = s.paths[outermost]
		}
		if file, known := s.paths[innermost[1]]; known {
			line, _ := strconv.Atoi(innermost[2])
			explained.Site = emulator.Site{Path: file, Line: line}
		}
	}
	if match := errorCause.FindStringSubmatch(text); match != nil {
		// Helm's message does not tell `required` from `fail`.
		explained.Kind, explained.Cause = emulator.Failed, match[2]
		if match[1] == "parse" {
			explained.Kind = emulator.Syntax
		}
	} else if match := errorExpression.FindStringSubmatch(text); match != nil {
		explained.Expression, explained.Cause = match[1], match[2]
	}
	const longest = 500 // A recursive include repeats its message a thousand times.
	if text = strings.Join(strings.Fields(text), " "); len(text) > longest {
		text = text[:longest/2] + " ... " + text[len(text)-longest/2:]
	}
	explained.HelmText = text
	return explained
}
