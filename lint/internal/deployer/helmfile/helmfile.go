// Package helmfile reads helmfile's state files, as far as they are plain YAML.
package helmfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

var tool = deployer.Tool{ID: "helmfile", Name: "helmfile"}

// reader adds this deployer's own steps to those that all share.
type reader struct{ *deployer.Reader }

const buildHint = "check plain YAML with `helmfile build --embed-values | chartguard lint -`"

var (
	helmfileKey = regexp.MustCompile(`(?m)^(releases|helmfiles|helmDefaults):`)
	topKind     = regexp.MustCompile(`(?m)^kind:`)
	// builtFrom is the comment with which `helmfile build` begins each state.
	builtFrom = regexp.MustCompile(`(?m)^#  Source: (.+)\n\s*filepath:`)
)

// Recognises tells whether a file is a state file, by its name or its text.
func Recognises(name string, text []byte) bool {
	return !topKind.Match(text) && (helmfileKey.Match(text) || strings.HasPrefix(path.Base(name), "helmfile."))
}

// releaseOptions are the options that a release may have for itself or take from helmDefaults.
type releaseOptions struct {
	Wait         *bool  `yaml:"wait"`
	WaitForJobs  *bool  `yaml:"waitForJobs"`
	Atomic       *bool  `yaml:"atomic"`
	KubeContext  string `yaml:"kubeContext"`
	TrackMode    string `yaml:"trackMode"`
	PostRenderer string `yaml:"postRenderer"`
}

func (o releaseOptions) over(defaults releaseOptions) releaseOptions {
	return releaseOptions{
		Wait:         cmp.Or(o.Wait, defaults.Wait, new(false)),
		WaitForJobs:  cmp.Or(o.WaitForJobs, defaults.WaitForJobs, new(false)),
		Atomic:       cmp.Or(o.Atomic, defaults.Atomic, new(false)),
		KubeContext:  cmp.Or(o.KubeContext, defaults.KubeContext),
		TrackMode:    cmp.Or(o.TrackMode, defaults.TrackMode),
		PostRenderer: cmp.Or(o.PostRenderer, defaults.PostRenderer),
	}
}

type stateFile struct {
	Defaults     releaseOptions `yaml:"helmDefaults"`
	Namespace    string         `yaml:"namespace"`
	Releases     []yaml.Node    `yaml:"releases"`
	Bases        []yaml.Node    `yaml:"bases"`
	Helmfiles    []yaml.Node    `yaml:"helmfiles"`
	Repositories []struct {
		Name      string `yaml:"name"`
		URL       string `yaml:"url"`
		OCI       bool   `yaml:"oci"`
		PlainHTTP bool   `yaml:"plainHttp"`
	} `yaml:"repositories"`
	// Only the output of `helmfile build` has these.
	Filepath       string    `yaml:"filepath"`
	RenderedValues yaml.Node `yaml:"renderedvalues"`

	file   model.File
	folder string
}

type releaseSpec struct {
	Options   releaseOptions `yaml:",inline"`
	Name      string         `yaml:"name"`
	Namespace string         `yaml:"namespace"`
	Chart     string         `yaml:"chart"`
	Version   string         `yaml:"version"`
	Needs     []string       `yaml:"needs"`
	Installed *bool          `yaml:"installed"`
	Condition string         `yaml:"condition"`
	Values    []yaml.Node    `yaml:"values"`
	Secrets   []yaml.Node    `yaml:"secrets"`
	Set       []assignment   `yaml:"set"`
	SetString []assignment   `yaml:"setString"`
	// MissingFileHandler makes a missing values file no error, unless it is "Error".
	MissingFileHandler string `yaml:"missingFileHandler"`
	// Rest holds the keys that are only looked for.
	Rest map[string]yaml.Node `yaml:",inline"`
}

// Read adds the releases of a state file.
func Read(shared *deployer.Reader, file model.File) error {
	r := reader{shared}
	templated := fmt.Errorf("%s is a template, which could run commands and is never evaluated; %s", file.Path, buildHint)
	if strings.HasSuffix(file.Path, ".gotmpl") {
		return templated
	}
	first := r.Count()
	states, err := r.states(file)
	for wave := 0; err == nil && wave < len(states); wave++ {
		err = r.readState(states[wave], wave)
	}
	switch {
	case err != nil && states == nil && bytes.Contains(file.Data, []byte("{{")):
		return fmt.Errorf("%w; if it is a template, %s", err, buildHint)
	case err == nil && r.Count() == first:
		return fmt.Errorf("%s holds no releases", file.Path)
	}
	return err
}

// states returns the states that helmfile runs in turn. The documents of a
// file are layers of one state, but each that `helmfile build` prints is a whole one.
func (r reader) states(file model.File) ([]stateFile, error) {
	documents, err := yamlpos.Documents(file.Path, file.Data)
	if err != nil {
		return nil, err
	}
	origins := builtFrom.FindAllSubmatch(file.Data, -1)
	var states []stateFile
	for i, document := range documents {
		if i == 0 || !deployer.Field(document, "filepath").IsZero() {
			states = append(states, stateFile{file: file, folder: filepath.Dir(file.Path)})
		}
		state := &states[len(states)-1]
		earlier := *state
		state.Releases, state.Repositories = nil, nil
		if err := deployer.Decode(file.Path, document, state); err != nil {
			return nil, err
		}
		state.Releases = append(earlier.Releases, state.Releases...)
		state.Repositories = append(earlier.Repositories, state.Repositories...)
		if len(origins) == len(documents) {
			if _, err := r.Files.Stat(string(origins[i][1])); err == nil {
				state.folder = filepath.Dir(string(origins[i][1]))
			}
		}
	}
	return states, nil
}

func (r reader) readState(state stateFile, wave int) error {
	isBuilt := state.Filepath != ""
	if !isBuilt && len(state.Bases) > 0 {
		return fmt.Errorf("%s:%d: bases are not read; %s", state.file.Path, state.Bases[0].Line, buildHint)
	}
	if !isBuilt && len(state.Helmfiles) > 0 {
		d := &deployer.Release{Tool: tool, Title: "helmfiles", At: model.Location{File: state.file.Path, Line: state.Helmfiles[0].Line}}
		d.Omit("nested files are not read; %s", buildHint)
		r.Add(d)
	}
	for _, node := range state.Releases {
		var release releaseSpec
		if err := deployer.Decode(state.file.Path, &node, &release); err != nil {
			return err
		}
		d := declare(state, release, r.Namespace)
		d.At, d.Wave = model.Location{File: state.file.Path, Line: node.Line}, wave
		r.Add(d)
		if err := r.readRelease(d, state, release); err != nil {
			return d.Blame(err)
		}
	}
	return nil
}

func declare(state stateFile, release releaseSpec, namespace string) *deployer.Release {
	options := release.Options.over(state.Defaults)
	d := &deployer.Release{Tool: tool, Title: fmt.Sprintf("release %q", release.Name), Cluster: options.KubeContext}
	d.Name, d.Namespace = release.Name, cmp.Or(state.Namespace, release.Namespace, namespace)
	d.ID = d.Namespace + "/" + d.Name
	for _, need := range release.Needs {
		parts := strings.Split(d.Namespace+"/"+need, "/")
		d.Needs = append(d.Needs, cmp.Or(parts[len(parts)-2], namespace)+"/"+parts[len(parts)-1])
	}
	switch {
	case !*options.Wait && !*options.Atomic:
		d.Wait = model.WaitFalse
	case options.TrackMode == "helm-legacy":
		d.Wait = model.WaitLegacy
	default:
		d.Wait = model.WaitTrue
	}
	d.WaitForJobs = *options.WaitForJobs
	if options.PostRenderer != "" {
		d.Note("its postRenderer was not applied")
	}
	return d
}

func (r reader) readRelease(d *deployer.Release, state stateFile, release releaseSpec) error {
	has := func(key string) bool {
		node := release.Rest[key]
		return len(node.Content) > 0 || node.Value != ""
	}
	enabled := deployer.Field(&state.RenderedValues, strings.Split(release.Condition, ".")...).Value
	switch {
	case release.Installed != nil && !*release.Installed, release.Condition != "" && enabled == "false":
		d.NotInstalled = true
		d.Omit("it is not installed")
	case release.Condition != "" && enabled != "true":
		d.Omit("its condition depends on the environment; %s", buildHint)
	case has("inherit") || has("installedTemplate") || strings.Contains(release.Name+release.Namespace+release.Chart, "{{"):
		d.Omit("it comes from a template; %s", buildHint)
	case release.Name == "" || release.Chart == "":
		return errors.New("it needs a name and a chart")
	default:
		r.useChart(d, state, release)
	}
	if d.Omitted {
		return nil
	}
	for _, key := range []string{"jsonPatches", "strategicMergePatches", "transformers", "dependencies", "hooks"} {
		if has(key) {
			d.Note("its %s were not applied", key)
		}
	}
	for _, key := range []string{"valuesTemplate", "setTemplate", "setStringTemplate"} {
		if has(key) {
			d.LackValues("its %s; %s", key, buildHint)
		}
	}
	return r.addValues(d, state, release)
}

func (r reader) useChart(d *deployer.Release, state stateFile, release releaseSpec) {
	local := r.resolve(state, release.Chart)
	d.Wants.Name = path.Base(release.Chart)
	switch {
	case chart.IsAt(r.Files, local) && r.MayRead(d, local):
		d.Chart = workspace.Display(local)
	case !strings.HasPrefix(release.Chart, ".") && !filepath.IsAbs(release.Chart):
		r.UseRemoteChart(d, state.remoteChart(release), release.Chart)
	default:
		if d.Chart, _ = r.Charts.LocalCopy(release.Version, release.Chart); d.Chart == "" {
			d.Omit("there is no chart at %s in this repository", release.Chart)
		}
	}
}

// remoteChart reads oci://HOST/PATH/CHART, or ALIAS/CHART for a repository of the file or of Helm.
func (s stateFile) remoteChart(release releaseSpec) model.ChartRef {
	alias, name, _ := strings.Cut(release.Chart, "/")
	wanted := model.ChartRef{Repository: "@" + alias, Name: cmp.Or(name, alias)}
	if alias == "oci:" {
		wanted = model.OCIChart(release.Chart)
	}
	for _, known := range s.Repositories {
		switch {
		case known.Name != alias:
		case known.OCI || strings.HasPrefix(known.URL, "oci://"):
			wanted = model.OCIChart("oci://" + strings.TrimSuffix(strings.TrimPrefix(known.URL, "oci://"), "/") + "/" + name)
			wanted.PlainHTTP = known.PlainHTTP
		default:
			wanted.Repository = known.URL
		}
	}
	wanted.Version = cmp.Or(release.Version, wanted.Version)
	return wanted
}

func (r reader) resolve(s stateFile, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Files.Real(s.folder), name)
}
