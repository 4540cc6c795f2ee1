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
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

const defaultEnvironment = "default"

var (
	helmfileKey = regexp.MustCompile(`(?m)^(releases|helmfiles|helmDefaults):`)
	topKind     = regexp.MustCompile(`(?m)^kind:`)
	stateName   = regexp.MustCompile(`\.ya?ml(\.gotmpl)?$`)
	// ownKey matches the keys that a chart's values with a list of releases would not have.
	ownKey = regexp.MustCompile(`(?m)^(helmfiles|helmDefaults|repositories|bases):|^[ -]+chart: +\S+/`)
)

// Recognises tells whether a file that the user named is a state file, by its name or its text.
func Recognises(name string, text []byte) bool {
	return !topKind.Match(text) && (helmfileKey.Match(text) || strings.HasPrefix(path.Base(name), "helmfile."))
}

// HasUsualName tells whether helmfile would take a file by itself, as it does helmfile.yaml and those of helmfile.d.
func HasUsualName(name string) bool {
	return stateName.MatchString(name) && (stateName.ReplaceAllString(path.Base(name), "") == "helmfile" || path.Base(path.Dir(name)) == "helmfile.d")
}

// LooksLikeState tells whether a file that a search has found under another name is a state file all the same.
func LooksLikeState(name string, text []byte) bool {
	return stateName.MatchString(name) && Recognises("", text) && ownKey.Match(text) && (bytes.Contains(text, []byte("releases:")) || bytes.Contains(text, []byte("helmfiles:")))
}

// reader reads some state files for one environment.
type reader struct {
	*deployer.Tree
	// environments holds the names that the files define.
	environments map[string]bool
	// wave counts the states, which helmfile runs one after the other.
	wave int
}

// Read returns a tree for each environment of some state files, which helmfile runs in turn. The error says why the
// default environment is not among them.
func Read(shared *deployer.Reader, root string, files []model.File) (trees []*deployer.Tree, err error) {
	read := func(environment string) *reader {
		r := &reader{Tree: shared.NewTree(model.Helmfile, root), environments: map[string]bool{}}
		r.IsClosed, r.IsTop, r.Entry = true, true, files[0].Path
		for _, file := range files {
			r.readFile(file, scope{name: environment}, nil)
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

// maxDepth ends files that include each other.
const maxDepth = 32

// readFile adds the releases of a state file, after those of the files that it lists. above are the files that led to it.
func (r *reader) readFile(file model.File, env scope, above []string) {
	if r.At(file.Path); file.Path != r.Entry {
		r.AddInput(file.Path)
	}
	whole := &deployer.Release{Kind: "helmfile", Title: "the state file", Wave: r.wave}
	whole.At, whole.Namespace = model.Location{File: file.Path}, r.Namespace
	whole.Reads(file.Path)
	var states []*state
	var err error
	r.Track(whole, func() { states, err = r.statesOf(whole, file, env) })
	if len(above) > maxDepth {
		err = errors.New("it lists itself under helmfiles")
	}
	if err != nil {
		// Nothing says what else it would have read.
		whole.FedBy(r.Files.Abs(path.Dir(file.Path)) + "/**/*.{yaml,yml,gotmpl}")
		whole.DeclaredBy(yamlpos.Source{File: file, Root: &yaml.Node{Kind: yaml.ScalarNode, Value: string(file.Data)}})
		r.fail(r.Add(whole), states[len(states)-1].doubt(err))
		return
	}
	for _, s := range states {
		// helmfile passes over a file that has other environments and not this one.
		if len(s.defined) > 0 && env.name != defaultEnvironment && !s.defined[env.name] {
			continue
		}
		for _, entry := range s.list("helmfiles") {
			listed := whole.Mark()
			listed.Restart(entry)
			r.Track(listed, func() {
				if err := r.readListed(listed, s, entry, append(above, file.Path)); err != nil {
					r.fail(r.Add(listed), deployer.At(placeOf(entry), err))
				}
			})
		}
		for _, entry := range s.list("releases") {
			r.readRelease(s, entry, whole)
		}
		r.wave++
	}
}

// readListed reads the files of an entry of helmfiles.
func (r *reader) readListed(whole *deployer.Release, s *state, entry yamlpos.Source, above []string) error {
	name, env := entry.Root.Value, scope{name: s.scope.name}
	if name == "" {
		f, err := fieldsOf(entry)
		if err != nil {
			return err
		}
		name = f.text("path")
		if env.overrides, err = s.readValues(whole, f.list("values"), true); err != nil {
			return err
		}
		env.isPartial = s.scope.isPartial
	}
	if s.isBuilt() {
		return nil
	}
	if isRemote(name) {
		r.Unknown(whole, "the releases of %s, which is not in this repository", model.ChartRef{Repository: strings.TrimPrefix(name, "git::")}.Address())
		return nil
	}
	paths := r.Glob(whole, s.resolve(name))
	if len(paths) == 1 && r.Files.IsFolder(paths[0]) {
		paths = r.Glob(whole, filepath.Join(paths[0], "*.{yaml,yml,yaml.gotmpl,yml.gotmpl}"))
	}
	if len(paths) == 0 && !s.isOptional(s.fields) {
		return fmt.Errorf("no file matches %s", r.Files.Display(s.resolve(name)))
	}
	for _, path := range paths {
		file, err := r.ReadNamed(whole, path)
		if err != nil {
			return err
		}
		r.readFile(file, env, above)
	}
	return nil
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
