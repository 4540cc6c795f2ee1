// Package helmfile reads helmfile's state files as that tool does, with their environments, layers and templates.
// A template runs no command and reads neither the environment nor a secret: those give unknown values.
package helmfile

import (
	"go.yaml.in/yaml/v3"

	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

const defaultEnvironment = "default"

var (
	helmfileKey = lazy.Regexp(`(?m)^(releases|helmfiles|helmDefaults):`)
	topKind     = lazy.Regexp(`(?m)^kind:`)
	stateName   = lazy.Regexp(`\.ya?ml(\.gotmpl)?$`)
	// ownKey matches the keys that a chart's values with a list of releases would not have.
	ownKey = lazy.Regexp(`(?m)^(helmfiles|helmDefaults|repositories|bases):|^[ -]+chart: +\S+/`)
)

// Recognises tells whether a file that the user named is a state file, by its name or its text.
func Recognises(name string, text []byte) bool {
	return !topKind().Match(text) && (helmfileKey().Match(text) || strings.HasPrefix(path.Base(name), "helmfile."))
}

// HasUsualName tells whether helmfile would take a file by itself, as it does helmfile.yaml and those of helmfile.d.
func HasUsualName(name string) bool {
	return stateName().MatchString(name) && (stateName().ReplaceAllString(path.Base(name), "") == "helmfile" || path.Base(path.Dir(name)) == "helmfile.d")
}

// IsState tells whether a file that a search has found is a state file, under a usual name or another.
func IsState(name string, text []byte) bool {
	return HasUsualName(name) || stateName().MatchString(name) && Recognises("", text) && ownKey().Match(text) && (bytes.Contains(text, []byte("releases:")) || bytes.Contains(text, []byte("helmfiles:")))
}

// reader reads some state files for one environment.
type reader struct {
	*deployer.Tree
	// environments holds the names that the files define.
	environments map[string]bool
	// isBeforeV1 is set once a file has turned out to be for helmfile 0.x, which runs every state file as a template.
	isBeforeV1 bool
	// files counts those that were read, and isRunaway is set once they have been found to list each other.
	files     int
	isRunaway bool
}

// Read returns a tree for each environment of some state files, which helmfile runs side by side. The error says why the
// default environment is not among them.
func Read(shared *deployer.Reader, root string, files []model.File) (trees []*deployer.Tree, err error) {
	read := func(environment string) *reader {
		r := &reader{Tree: shared.NewTree(model.Helmfile, root), environments: map[string]bool{}}
		r.IsClosed, r.IsTop, r.Entry = true, true, files[0].Path
		for _, file := range files {
			r.readFile(file, scope{name: environment}, nil, nil)
		}
		return r
	}
	first := read(defaultEnvironment)
	if len(first.environments) == 0 || len(first.environments) == 1 && first.environments[defaultEnvironment] {
		return []*deployer.Tree{first.Tree}, nil
	}
	for _, name := range slices.Sorted(maps.Keys(first.environments)) {
		r := read(name)
		// Many files list the default environment only to give the others their values.
		if r.Environment = name; name != defaultEnvironment || len(r.Flaws()) == 0 {
			trees = append(trees, r.Tree)
		} else {
			err = fmt.Errorf("its default environment was not checked: %s: %s", r.Flaws()[0].Subject, r.Flaws()[0].Cause)
		}
	}
	return trees, err
}

// These end templates that inherit from each other, and files that list each other with ever new values.
const (
	maxDepth = 32
	maxFiles = 2_000
)

// readFile adds the releases of a state file, after those of the files that it lists. above tells which files led to
// it, and with what values. It starts after some releases, and returns those that end it.
func (r *reader) readFile(file model.File, env scope, above []string, after []*deployer.Release) []*deployer.Release {
	if r.At(file.Path); file.Path != r.Entry {
		r.AddInput(file.Path)
	}
	whole := &deployer.Release{Kind: "helmfile", Title: "the state file"}
	whole.At, whole.Namespace = model.Location{File: file.Path}, r.Namespace
	whole.Reads(file.Path)
	var states []*state
	var err error
	r.Track(whole, func() { states, err = r.statesOf(whole, file, env) })
	visit := fmt.Sprint(file.Path, env.overrides)
	if r.files++; slices.Contains(above, visit) || len(above) > maxDepth {
		err, r.isRunaway = errors.New("it lists itself under helmfiles"), true
	} else if r.files > maxFiles {
		err, r.isRunaway = &model.LimitError{File: r.Entry, Limit: fmt.Sprintf("%d state files", maxFiles)}, true
	}
	if err != nil {
		// Nothing says what else it would have read.
		whole.FedBy(r.Files.Abs(path.Dir(file.Path)) + "/**/*.{yaml,yml,gotmpl}")
		whole.DeclaredBy(yamlpos.Source{File: file, Root: &yaml.Node{Kind: yaml.ScalarNode, Value: string(file.Data)}})
		r.fail(r.Add(whole), states[len(states)-1].doubt(err))
		return after
	}
	// It carries what is to be said of the file's own keys.
	r.Add(whole)
	for i, s := range states {
		// helmfile passes over a file that has other environments and not this one.
		if len(s.defined) > 0 && env.name != defaultEnvironment && !s.defined[env.name] {
			continue
		}
		for _, entry := range s.list("helmfiles") {
			listed := whole.Mark()
			listed.Restart(entry)
			r.Track(listed, func() {
				if after, err = r.readListed(listed, s, entry, append(above, visit), after); err != nil {
					r.fail(r.Add(listed), deployer.At(placeOf(entry), err))
				}
			})
		}
		start := r.Add(whole.Mark(after...))
		start.Scope, after = fmt.Sprint(r.files, " ", i), []*deployer.Release{start}
		for _, entry := range s.list("releases") {
			after = append(after, r.readRelease(s, entry, whole, start))
		}
	}
	return after
}

// readListed reads the files of an entry of helmfiles: those of a pattern in turn, and those of a folder side by side.
func (r *reader) readListed(whole *deployer.Release, s *state, entry yamlpos.Source, above []string, after []*deployer.Release) ([]*deployer.Release, error) {
	name, env := entry.Root.Value, scope{name: s.scope.name, selectors: s.scope.selectors}
	if name == "" {
		f, err := fieldsOf(entry)
		if err != nil {
			return after, err
		}
		name = f.text("path")
		if env.overrides, err = s.readValues(whole, f.list("values"), true); err != nil {
			return after, err
		}
		if own := yamlpos.Field(entry.Root, "selectors"); !own.IsZero() && f.setting("selectorsInherited") != "true" {
			env.selectors = yamlpos.Scalars(own)
		}
		env.isPartial = s.scope.isPartial
	}
	if s.isBuilt() {
		return after, nil
	}
	if isRemote(name) {
		r.Unknown(whole, "the releases of %s, which is not in this repository", model.ChartRef{Repository: strings.TrimPrefix(name, "git::")}.Address())
		return after, nil
	}
	paths := r.Glob(whole, s.resolve(name))
	isFolder := len(paths) == 1 && r.Files.IsFolder(paths[0])
	if isFolder {
		paths = r.Glob(whole, filepath.Join(paths[0], "*.{yaml,yml,yaml.gotmpl,yml.gotmpl}"))
	}
	if len(paths) == 0 && !s.isOptional(s.fields) {
		return after, fmt.Errorf("no file matches %s", r.Files.Display(s.resolve(name)))
	}
	ends := slices.Clip(after)
	for i := 0; i < len(paths) && !r.isRunaway; i++ {
		file, err := r.ReadNamed(whole, paths[i])
		if err != nil {
			return ends, err
		}
		if isFolder {
			ends = append(ends, r.readFile(file, env, above, after)...)
		} else {
			ends = r.readFile(file, env, above, ends)
		}
	}
	return ends, nil
}

func isRemote(name string) bool {
	return strings.Contains(name, "://") || strings.Contains(name, "::") || strings.Contains(name, model.UnknownText)
}

// doubtful is an error that may be due to a value that is not known here.
type doubtful struct{ error }

func (d doubtful) Unwrap() error { return d.error }

// fail leaves a release out. That is a finding unless the error is doubtful.
func (r *reader) fail(d *deployer.Release, err error) {
	if _, isDoubtful := errors.AsType[doubtful](err); isDoubtful {
		d.GiveUp("it needs a value that the repository does not show: %v", err)
	} else {
		r.Fail(d, err)
	}
}
