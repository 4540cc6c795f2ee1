// Package emulator executes Helm templates as any Helm version in the helmver table would.
//
// It compiles the trees of text/template/parse to closures, so a chart is parsed once and run
// often. While it runs a file it records what the file read, which branches it took and which
// traits mattered. A later render reuses the file's text if all of that is unchanged.
//
// The package reads no file and uses no network. Templates see only the files and the lookup that
// the caller gives them.
package emulator

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Library holds what has been parsed and computed for one chart. It is safe for concurrent use.
type Library struct {
	limits     model.Limits
	realRandom bool
	functions  map[string]*function
	parsed     sync.Map // Text to *parsed.
	results    sync.Map // Calls of costly pure functions to their results.
	outputs    sync.Map // A fileKey to its *outputCache.
	inputs     *inputTree
	// branches counts those that have been compiled.
	branches atomic.Int64
	// includedBytes is the size of the texts that its sets keep of includes.
	includedBytes atomic.Int64
}

// NewLibrary returns an empty library. Unless realRandom is set, the random,
// clock and key functions are cheap and depend on Request.Seed alone.
func NewLibrary(limits model.Limits, realRandom bool) *Library {
	functions := repeatableFunctions
	if realRandom {
		functions = realFunctions
	}
	return &Library{limits: limits, realRandom: realRandom, functions: functions(), inputs: newInputTree()}
}

// Scope is a chart or an enabled subchart.
type Scope struct {
	// Name is the key of the scope's values in those of its parent.
	Name string
	// Dir is Helm's name for the chart's folder, such as "shop/charts/db".
	Dir       string
	Templates []Template
	Files     Files
	Children  []*Scope
}

// Template is a file under templates/.
type Template struct {
	// Name is relative to the scope's Dir. Path is the one to report.
	Name, Path, Text string
}

// Set is the templates of a chart and its enabled subcharts, ready to run. It is safe for concurrent use.
type Set struct {
	library *Library
	root    *Scope
	// files are in the order in which Helm parses and runs them.
	files    []*file
	named    map[string]*definition
	features []Feature
	includes includeCache
}

type file struct {
	name, path string
	scope      *Scope
	parsed     *parsed
	partial    bool
	cache      *outputCache
}

type fileKey struct {
	dir, name, path string
	text            *parsed
}

// definition is a file's body or a define, as a set knows it.
type definition struct {
	name string
	// file is nil within a string given to tpl.
	file *file
	body *body
}

// NewSet parses the templates of a scope and its children. A syntax error is reported by Render.
func (l *Library) NewSet(root *Scope) *Set {
	set := &Set{library: l, root: root, named: map[string]*definition{}}
	set.collect(root)
	// Deeper files come first, so that a parent's define replaces its subchart's.
	slices.SortStableFunc(set.files, func(a, b *file) int {
		if depth := strings.Count(b.name, "/") - strings.Count(a.name, "/"); depth != 0 {
			return depth
		}
		return strings.Compare(b.name, a.name)
	})
	for _, f := range set.files {
		for _, use := range f.parsed.features {
			set.features = append(set.features, Feature{use.trait, use.what, Site{f.path, f.parsed.line(use.pos)}})
		}
		if f.parsed.main != nil {
			set.named[f.name] = &definition{f.name, f, f.parsed.main}
		}
		for name, defined := range f.parsed.defines {
			if set.named[name] == nil || !defined.empty() {
				set.named[name] = &definition{name, f, defined}
			}
		}
	}
	return set
}

func (s *Set) collect(scope *Scope) {
	for _, t := range scope.Templates {
		text := s.library.parse(t.Text)
		cache, _ := s.library.outputs.LoadOrStore(fileKey{scope.Dir, t.Name, t.Path, text}, &outputCache{})
		s.files = append(s.files, &file{
			cache:   cache.(*outputCache),
			name:    path.Join(scope.Dir, t.Name),
			path:    t.Path,
			scope:   scope,
			parsed:  text,
			partial: strings.HasPrefix(path.Base(t.Name), "_"),
		})
	}
	for _, child := range scope.Children {
		s.collect(child)
	}
}

// Site is a line of a template, by the path to report.
type Site struct {
	Path string
	Line int
}

// Location returns the site as the report has it.
func (s Site) Location() model.Location { return model.Location{File: s.Path, Line: s.Line} }

// Feature is a use of a function or a piece of syntax that only some Helm versions can parse.
type Feature struct {
	Trait helmver.Traits
	What  string
	Site  Site
}

// Features lists what the set uses that older Helm versions cannot parse, even in a branch that never runs.
func (s *Set) Features() []Feature { return s.features }
