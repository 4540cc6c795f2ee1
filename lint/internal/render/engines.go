package render

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	commonv4 "helm.sh/helm/v4/pkg/chart/common"
	valuesv4 "helm.sh/helm/v4/pkg/chart/common/util"
	chartv4 "helm.sh/helm/v4/pkg/chart/v2"
	chartutilv4 "helm.sh/helm/v4/pkg/chart/v2/util"
	enginev4 "helm.sh/helm/v4/pkg/engine"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// RunHelm is the Engine that hands the chart to the linked Helm library of the request's major
// version. From the stored chart on, it shares no step with the emulator.
func RunHelm(r *Rendered, leftOut map[string]bool) ([]File, error) {
	return runHelm(r, templateEdits{leftOut: leftOut})
}

// CheckWithHelm returns an Engine that repeats a render as RunHelm does, but without the seconds that
// generating keys can take. Those fields hold stand-ins. It may skip the files that the request does not want, and does
// not parse what the emulator has not run.
func CheckWithHelm(emulated *Rendered) Engine {
	return func(r *Rendered, leftOut map[string]bool) ([]File, error) {
		replaced, course := false, r.courseOf(emulated)
		changes := templateEdits{leftOut: leftOut, unwanted: r.unwanted(emulated), rewrite: func(template *chart.File) *chart.File {
			cheap, differs := r.Prepared.Chart.library.Abridged(template.Data, course)
			if replaced = replaced || differs; differs {
				return &chart.File{Name: template.Name, Data: cheap}
			}
			return template
		}}
		files, err := runHelm(r, changes)
		if err != nil && (replaced || len(changes.unwanted) > 0) && !emulated.failedWith(err) {
			// A template may have looked into a stand-in, included a file that was skipped, or taken another course.
			return RunHelm(r, leftOut)
		}
		return files, err
	}
}

// courseOf returns what the emulator has run of the files that the request wants, or nil if it has run nothing.
func (r *Rendered) courseOf(emulated *Rendered) *emulator.Course {
	outputs := slices.Concat(emulated.Outputs, emulated.Failed)
	if len(outputs) == 0 || len(emulated.Faults) > len(emulated.Failed) || reuse.IsOff() {
		return nil
	}
	return emulator.CourseOf(slices.DeleteFunc(outputs, func(output *emulator.Output) bool {
		return r.Request.Only != nil && !r.Request.Only[output.Name]
	}))
}

// failedWith reports whether Helm's err is the render's first fault: the same message of `fail` or `required`, or an
// error on the same line.
func (r *Rendered) failedWith(err error) bool {
	failure, isFailure := errors.AsType[*emulator.Error](err)
	if !isFailure || len(r.Faults) == 0 {
		return false
	}
	first := r.Faults[0]
	if failure.Kind == emulator.Execution {
		return first.Kind == model.FaultExecution && first.Location == failure.Site.Location() && !isMissingDefine(failure.Cause)
	}
	return failure.Kind == emulator.Failed && first.Kind.Deliberate() && slices.Equal(strings.Fields(first.Cause), strings.Fields(failure.Cause))
}

// templateEdits are what is changed in the templates before Helm gets them.
type templateEdits struct {
	// leftOut and unwanted hold paths. The first are not run, and the second not even parsed.
	leftOut, unwanted map[string]bool
	rewrite           func(*chart.File) *chart.File
}

// unwanted returns the paths of the templates that the request has no use for: it does not ask for them, and no file
// that it asks for called them when it was emulated. A subchart with aliases has each template under several names.
func (r *Rendered) unwanted(emulated *Rendered) map[string]bool {
	if r.Request.Only == nil {
		return nil
	}
	paths := map[string]bool{}
	for name, path := range r.Prepared.set.paths {
		unwanted, seen := paths[path]
		paths[path] = !r.Request.Only[name] && (unwanted || !seen)
	}
	for _, output := range slices.Concat(emulated.Outputs, emulated.Failed) {
		if r.Request.Only[output.Name] {
			for _, path := range output.Callees() {
				paths[path] = false
			}
		}
	}
	return paths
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
	root := r.Prepared.Chart.root.forHelm3(changes, r.Request)
	var untouched map[string]any
	root.Values, untouched = r.setAside(r.Prepared.withReused(root.Values))
	given := model.CopyMap(r.Prepared.Given)
	if err := chartutil.ProcessDependenciesWithMerge(root, given); err != nil {
		return nil, err
	}
	coalesced, err := chartutil.CoalesceValues(root, given)
	if err != nil {
		return nil, err
	}
	putBack(coalesced, untouched)
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion(r.kubeVersion())
	capabilities.APIVersions = slices.Concat(r.Request.Cluster.APIVersions, r.Request.CustomAPIs)
	capabilities.HelmVersion.Version = "v" + r.Request.Helm.String()
	top := chartutil.Values{"Values": coalesced, "Release": r.Request.release(), "Capabilities": capabilities}
	return engine.RenderWithClientProvider(root, top, lookupClient{answer: r.Request.Lookup})
}

func runHelm4(r *Rendered, changes templateEdits) (map[string]string, error) {
	root, err := r.Prepared.Chart.root.forHelm4(&coalescer{helm: r.Request.Helm}, changes, r.Request)
	if err != nil {
		return nil, err
	}
	var untouched map[string]any
	root.Values, untouched = r.setAside(r.Prepared.withReused(root.Values))
	given := model.CopyMap(r.Prepared.Given)
	if err := chartutilv4.ProcessDependencies(root, given); err != nil {
		return nil, err
	}
	coalesced, err := valuesv4.CoalesceValues(root, given)
	if err != nil {
		return nil, err
	}
	putBack(coalesced, untouched)
	version, capabilities := r.kubeVersion(), commonv4.DefaultCapabilities.Copy()
	capabilities.KubeVersion = commonv4.KubeVersion{Version: version.Version, Major: version.Major, Minor: version.Minor}
	capabilities.APIVersions = slices.Concat(r.Request.Cluster.APIVersions, r.Request.CustomAPIs)
	capabilities.HelmVersion.Version = "v" + r.Request.Helm.String()
	top := commonv4.Values{"Values": coalesced, "Release": r.Request.release(), "Capabilities": capabilities}
	return enginev4.RenderWithClientProvider(root, top, lookupClient{answer: r.Request.Lookup})
}

// forHelm3 copies what Helm's dependency processing rewrites.
func (sc *storedChart) forHelm3(changes templateEdits, request Request) *chart.Chart {
	metadata := *request.versioned(sc.chart.Metadata)
	if metadata.Dependencies != nil {
		metadata.Dependencies = make([]*chart.Dependency, len(metadata.Dependencies))
		for i, entry := range sc.chart.Metadata.Dependencies {
			metadata.Dependencies[i] = new(*entry)
		}
	}
	copied := &chart.Chart{Metadata: &metadata, Values: sc.chart.Values, Files: sc.chart.Files}
	for _, template := range sc.chart.Templates {
		if changes.unwanted[sc.paths[template.Name]] {
			continue
		}
		if changes.rewrite != nil {
			template = changes.rewrite(template)
		}
		if changes.leftOut[sc.paths[template.Name]] {
			// As a partial it is not run, but its defines still count.
			folder, name := path.Split(template.Name)
			template = &chart.File{Name: folder + "_" + name, Data: template.Data}
		}
		copied.Templates = append(copied.Templates, template)
	}
	for _, child := range sc.children {
		copied.AddDependency(child.forHelm3(changes, Request{}))
	}
	return copied
}

func (sc *storedChart) forHelm4(reader *coalescer, changes templateEdits, request Request) (*chartv4.Chart, error) {
	alone := storedChart{chart: sc.chart, paths: sc.paths}
	source, converted := alone.forHelm3(changes, request), &chartv4.Chart{}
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
		dependency, err := child.forHelm4(reader, changes, Request{})
		if err != nil {
			return nil, err
		}
		converted.AddDependency(dependency)
	}
	return converted, nil
}

var (
	errorPlace      = lazy.Regexp(`(?:^|template: |error at \(|\n)([^\s:()]+/templates/[^:\n]+):(\d+)`)
	errorExpression = lazy.Regexp(`(?s).*executing "[^"]*" at <(.*?)>:\s+(.*)$`)
	errorCause      = lazy.Regexp(`(?s)^(parse|execution) error (?:at|in) \(.*?\): (.*)$`)
)

// explain reads the places and the cause out of an error of Helm's, which has only its text.
func (s *templateSet) explain(err error, chartPath string) *emulator.Error {
	text := err.Error()
	explained := &emulator.Error{Kind: emulator.Execution, Site: emulator.Site{Path: chartPath}, Cause: text}
	if places := errorPlace().FindAllStringSubmatch(text, -1); places != nil {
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
	if match := errorCause().FindStringSubmatch(text); match != nil {
		// Helm's message does not tell `required` from `fail`.
		explained.Kind, explained.Cause = emulator.Failed, match[2]
		if match[1] == "parse" {
			explained.Kind = emulator.Syntax
		}
	} else if match := errorExpression().FindStringSubmatch(text); match != nil {
		explained.Expression, explained.Cause = match[1], match[2]
	}
	const longest = 500 // A recursive include repeats its message a thousand times.
	if text = strings.Join(strings.Fields(text), " "); len(text) > longest {
		text = text[:longest/2] + " ... " + text[len(text)-longest/2:]
	}
	explained.HelmText = text
	return explained
}
