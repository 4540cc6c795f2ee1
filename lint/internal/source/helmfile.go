package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

const buildHint = "check plain YAML with `helmfile build --embed-values | chartguard lint -`"

var (
	helmfileKey = regexp.MustCompile(`(?m)^(releases|helmfiles|helmDefaults):`)
	topKind     = regexp.MustCompile(`(?m)^kind:`)
	// builtFrom is the comment with which `helmfile build` begins each state.
	builtFrom = regexp.MustCompile(`(?m)^#  Source: (.+)\n\s*filepath:`)
)

func isHelmfile(name string, text []byte) bool {
	return !topKind.Match(text) && (helmfileKey.Match(text) || strings.HasPrefix(path.Base(name), "helmfile."))
}

// helmfileOptions are the settings that a release may have for itself or take from helmDefaults.
type helmfileOptions struct {
	Wait         *bool  `yaml:"wait"`
	WaitForJobs  *bool  `yaml:"waitForJobs"`
	Atomic       *bool  `yaml:"atomic"`
	KubeContext  string `yaml:"kubeContext"`
	TrackMode    string `yaml:"trackMode"`
	PostRenderer string `yaml:"postRenderer"`
}

func (o helmfileOptions) over(defaults helmfileOptions) helmfileOptions {
	return helmfileOptions{
		Wait:         cmp.Or(o.Wait, defaults.Wait, new(false)),
		WaitForJobs:  cmp.Or(o.WaitForJobs, defaults.WaitForJobs, new(false)),
		Atomic:       cmp.Or(o.Atomic, defaults.Atomic, new(false)),
		KubeContext:  cmp.Or(o.KubeContext, defaults.KubeContext),
		TrackMode:    cmp.Or(o.TrackMode, defaults.TrackMode),
		PostRenderer: cmp.Or(o.PostRenderer, defaults.PostRenderer),
	}
}

type helmfileState struct {
	Defaults     helmfileOptions `yaml:"helmDefaults"`
	Namespace    string          `yaml:"namespace"`
	Releases     []yaml.Node     `yaml:"releases"`
	Bases        []yaml.Node     `yaml:"bases"`
	Helmfiles    []yaml.Node     `yaml:"helmfiles"`
	Repositories []struct {
		Name string `yaml:"name"`
		URL  string `yaml:"url"`
	} `yaml:"repositories"`
	// Only the output of `helmfile build` has these.
	Filepath       string    `yaml:"filepath"`
	RenderedValues yaml.Node `yaml:"renderedvalues"`

	file   model.File
	folder string
}

type helmfileRelease struct {
	Options   helmfileOptions   `yaml:",inline"`
	Name      string            `yaml:"name"`
	Namespace string            `yaml:"namespace"`
	Chart     string            `yaml:"chart"`
	Version   string            `yaml:"version"`
	Needs     []string          `yaml:"needs"`
	Installed *bool             `yaml:"installed"`
	Condition string            `yaml:"condition"`
	Values    []yaml.Node       `yaml:"values"`
	Set       []helmfileSetting `yaml:"set"`
	SetString []helmfileSetting `yaml:"setString"`
	// MissingFileHandler makes a missing values file no error, unless it is "Error".
	MissingFileHandler string `yaml:"missingFileHandler"`
	// Rest holds the keys that are only looked for.
	Rest map[string]yaml.Node `yaml:",inline"`
}

type helmfileSetting struct {
	Name   string   `yaml:"name"`
	Value  string   `yaml:"value"`
	Values []string `yaml:"values"`
	File   string   `yaml:"file"`
}

func (r *releaseReader) readHelmfile(file model.File) error {
	templated := fmt.Errorf("%s is a template, which could run commands and is never evaluated; %s", file.Path, buildHint)
	if strings.HasSuffix(file.Path, ".gotmpl") {
		return templated
	}
	first := len(r.releases)
	states, err := helmfileStates(file)
	for wave := 0; err == nil && wave < len(states); wave++ {
		err = r.readHelmfileState(states[wave], wave)
	}
	switch {
	case err != nil && states == nil && bytes.Contains(file.Data, []byte("{{")):
		return fmt.Errorf("%w; if it is a template, %s", err, buildHint)
	case err == nil && len(r.releases) == first:
		return fmt.Errorf("%s holds no releases", file.Path)
	}
	return err
}

// helmfileStates returns the states that helmfile runs in turn. The documents of a
// file are layers of one state, but each that `helmfile build` prints is a whole one.
func helmfileStates(file model.File) ([]helmfileState, error) {
	documents, err := disk.Documents(file.Path, file.Data)
	if err != nil {
		return nil, err
	}
	origins := builtFrom.FindAllSubmatch(file.Data, -1)
	var states []helmfileState
	for i, document := range documents {
		if i == 0 || !field(document, "filepath").IsZero() {
			states = append(states, helmfileState{file: file, folder: filepath.Dir(file.Path)})
		}
		state := &states[len(states)-1]
		earlier := *state
		state.Releases, state.Repositories = nil, nil
		if err := decode(file.Path, document, state); err != nil {
			return nil, err
		}
		state.Releases = append(earlier.Releases, state.Releases...)
		state.Repositories = append(earlier.Repositories, state.Repositories...)
		if len(origins) == len(documents) {
			if _, err := os.Stat(string(origins[i][1])); err == nil {
				state.folder = filepath.Dir(string(origins[i][1]))
			}
		}
	}
	return states, nil
}

func (r *releaseReader) readHelmfileState(state helmfileState, wave int) error {
	isBuilt := state.Filepath != ""
	if !isBuilt && len(state.Bases) > 0 {
		return fmt.Errorf("%s:%d: bases are not read; %s", state.file.Path, state.Bases[0].Line, buildHint)
	}
	if !isBuilt && len(state.Helmfiles) > 0 {
		d := &declared{tool: helmfile, title: "helmfiles", at: model.Location{File: state.file.Path, Line: state.Helmfiles[0].Line}}
		d.omit("nested files are not read; %s", buildHint)
		r.releases = append(r.releases, d)
	}
	for _, node := range state.Releases {
		var release helmfileRelease
		if err := decode(state.file.Path, &node, &release); err != nil {
			return err
		}
		d := declareHelmfileRelease(state, release, r.Namespace)
		d.at, d.wave = model.Location{File: state.file.Path, Line: node.Line}, wave
		r.releases = append(r.releases, d)
		if err := r.readHelmfileRelease(d, state, release); err != nil {
			return d.blame(err)
		}
	}
	return nil
}

func declareHelmfileRelease(state helmfileState, release helmfileRelease, namespace string) *declared {
	options := release.Options.over(state.Defaults)
	d := &declared{tool: helmfile, title: fmt.Sprintf("release %q", release.Name), cluster: options.KubeContext}
	d.Name, d.Namespace = release.Name, cmp.Or(state.Namespace, release.Namespace, namespace)
	d.id = d.Namespace + "/" + d.Name
	for _, need := range release.Needs {
		parts := strings.Split(d.Namespace+"/"+need, "/")
		d.needs = append(d.needs, cmp.Or(parts[len(parts)-2], namespace)+"/"+parts[len(parts)-1])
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
		d.note("its postRenderer was not applied")
	}
	return d
}

func (r *releaseReader) readHelmfileRelease(d *declared, state helmfileState, release helmfileRelease) error {
	has := func(key string) bool {
		node := release.Rest[key]
		return len(node.Content) > 0 || node.Value != ""
	}
	enabled := field(&state.RenderedValues, strings.Split(release.Condition, ".")...).Value
	switch {
	case release.Installed != nil && !*release.Installed, release.Condition != "" && enabled == "false":
		d.omit("it is not installed")
	case release.Condition != "" && enabled != "true":
		d.omit("its condition depends on the environment; %s", buildHint)
	case has("inherit") || has("installedTemplate") || strings.Contains(release.Name+release.Namespace+release.Chart, "{{"):
		d.omit("it comes from a template; %s", buildHint)
	case release.Name == "" || release.Chart == "":
		return errors.New("it needs a name and a chart")
	default:
		r.useHelmfileChart(d, state, release)
	}
	if d.omitted {
		return nil
	}
	for _, key := range []string{"jsonPatches", "strategicMergePatches", "transformers", "dependencies", "hooks"} {
		if has(key) {
			d.note("its %s were not applied", key)
		}
	}
	for _, key := range []string{"secrets", "valuesTemplate", "setTemplate", "setStringTemplate"} {
		if has(key) {
			d.lackValues("its %s; %s", key, buildHint)
		}
	}
	return r.addHelmfileValues(d, state, release)
}

func (r *releaseReader) useHelmfileChart(d *declared, state helmfileState, release helmfileRelease) {
	names := []string{release.Chart}
	repository, chart, _ := strings.Cut(release.Chart, "/")
	for _, known := range state.Repositories {
		if known.Name == repository {
			names = append(names, strings.TrimSuffix(known.URL, "/")+"/"+chart)
		}
	}
	local := state.resolve(release.Chart)
	switch {
	case IsChart(local) && mayRead(d, local):
		d.Chart = disk.Display(local)
	case r.useLocalCopy(d, release.Version, names...):
	case strings.HasPrefix(release.Chart, ".") || filepath.IsAbs(release.Chart):
		d.omit("there is no chart at %s in this repository", release.Chart)
	default:
		r.useRemoteChart(d, release.Version, append(names, path.Base(release.Chart))...)
	}
}

func (s helmfileState) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(disk.Real(s.folder), name)
}

func (r *releaseReader) addHelmfileValues(d *declared, state helmfileState, release helmfileRelease) error {
	optional := !slices.Contains([]string{"", "Error"}, release.MissingFileHandler)
	for _, node := range release.Values {
		var err error
		switch name := cmp.Or(node.Alias, &node).Value; {
		case name == "":
			err = r.addInlineValues(d, state.file, &node)
		case strings.HasSuffix(name, ".gotmpl") || strings.Contains(name, "{{") || strings.Contains(name, "://"):
			d.lackValues("%s, which is a template or remote; %s", name, buildHint)
		default:
			err = r.addValuesFile(d, state.resolve(name), optional)
		}
		if err != nil {
			return err
		}
	}
	if err := r.addHelmfileSettings(d, state, release.Set, &d.Values.Set); err != nil {
		return err
	}
	return r.addHelmfileSettings(d, state, release.SetString, &d.Values.SetString)
}

var helmfileEscaper = strings.NewReplacer(",", `\,`, "{", `\{`, "}", `\}`)

func (r *releaseReader) addHelmfileSettings(d *declared, state helmfileState, settings []helmfileSetting, arguments *[]string) error {
	for _, setting := range settings {
		switch {
		case strings.HasPrefix(setting.Value, "ref+"):
			d.lackValues("%s, which refers to a secret", setting.Name)
		case setting.Value != "":
			*arguments = append(*arguments, setting.Name+"="+helmfileEscaper.Replace(setting.Value))
		case setting.File != "":
			file, err := r.readNamed(d, state.resolve(setting.File))
			if err != nil {
				return err
			}
			d.setFile(setting.Name, file.Path, string(file.Data))
		case len(setting.Values) > 0:
			items := make([]string, len(setting.Values))
			for i, item := range setting.Values {
				items[i] = helmfileEscaper.Replace(item)
			}
			*arguments = append(*arguments, setting.Name+"={"+strings.Join(items, ",")+"}")
		}
	}
	return nil
}
