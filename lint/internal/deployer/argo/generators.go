package argo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// parameters are the values for one Application. Without goTemplate they are flat: texts, under keys with dots.
type parameters = map[string]any

// unanswerable says why the repository cannot tell what a generator gives.
type unanswerable string

func (u unanswerable) Error() string { return string(u) }

type generator struct {
	List *struct {
		Elements     []parameters `json:"elements"`
		ElementsYAML string       `json:"elementsYaml"`
	} `json:"list"`
	Git      *gitGenerator `json:"git"`
	Matrix   *combination  `json:"matrix"`
	Merge    *combination  `json:"merge"`
	Selector struct {
		Labels      map[string]string `json:"matchLabels"`
		Expressions []requirement     `json:"matchExpressions"`
	} `json:"selector"`
}

// requirement is a part of a selector. Unlike one for labels, it may hold any text.
type requirement struct {
	Key      string   `json:"key" yaml:"key"`
	Operator string   `json:"operator" yaml:"operator"`
	Values   []string `json:"values" yaml:"values"`
}

func matches(all []requirement, texts labels.Set) bool {
	return !slices.ContainsFunc(all, func(r requirement) bool {
		text, exists := texts[r.Key]
		isIn := exists && slices.Contains(r.Values, text)
		return !map[string]bool{"In": isIn, "NotIn": !isIn, "Exists": exists, "DoesNotExist": !exists}[r.Operator]
	})
}

type combination struct {
	Generators []map[string]any `json:"generators"`
	MergeKeys  []string         `json:"mergeKeys"`
}

type gitGenerator struct {
	RepoURL     string            `json:"repoURL"`
	Directories []gitPattern      `json:"directories"`
	Files       []gitPattern      `json:"files"`
	Prefix      string            `json:"pathParamPrefix"`
	Values      map[string]string `json:"values"`
}

type gitPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

// generate returns the parameters that a generator gives and its selector keeps.
func (s *set) generate(settings map[string]any) (all []parameters, err error) {
	var g generator
	if text, err := json.Marshal(settings); err != nil || json.Unmarshal(text, &g) != nil {
		return nil, errors.New("a field of a generator has the wrong type")
	}
	switch {
	case g.List != nil:
		var more []parameters
		err = yaml.Unmarshal([]byte(g.List.ElementsYAML), &more)
		for _, element := range g.List.Elements {
			err = cmp.Or(err, s.checkTexts(element))
		}
		for _, element := range slices.Concat(g.List.Elements, more) {
			all = append(all, s.shaped(element))
		}
	case g.Git != nil:
		all, err = s.fromGit(g.Git)
	case g.Matrix != nil && len(g.Matrix.Generators) == 2:
		all, err = s.matrix(g.Matrix.Generators[0], g.Matrix.Generators[1])
	case g.Matrix != nil:
		err = errors.New("a matrix takes exactly two generators")
	case g.Merge != nil:
		all, err = s.merge(g.Merge)
	default:
		kinds := slices.DeleteFunc(model.SortedKeys(settings), func(key string) bool { return key == "selector" })
		err = unanswerable(fmt.Sprintf("the Applications of its generator %q, which asks what the repository does not have", strings.Join(kinds, ", ")))
	}
	wanted := g.Selector.Expressions
	for key, text := range g.Selector.Labels {
		wanted = append(wanted, requirement{key, "In", []string{text}})
	}
	return slices.DeleteFunc(all, func(p parameters) bool { return len(wanted) > 0 && !matches(wanted, flat(p)) }), err
}

// checkTexts returns an error for a list's element that a set without goTemplate cannot take.
func (s *set) checkTexts(element parameters) error {
	for _, key := range model.SortedKeys(element) {
		values, isMap := element[key].(map[string]any)
		if _, isText := element[key].(string); s.GoTemplate || isText {
			continue
		}
		if key != "values" || !isMap {
			return fmt.Errorf("without goTemplate, %s must be a text in each element of a list; put it in quotes", key)
		}
		if err := s.checkTexts(values); err != nil {
			return err
		}
	}
	return nil
}

// flat returns each scalar as a text, under its path with dots.
func flat(p parameters) labels.Set {
	texts := labels.Set{}
	model.Walk(p, func(path model.Path, value any) { texts[strings.Join(path, ".")] = fmt.Sprint(value) })
	return texts
}

// shaped returns parameters as the set's kind of template gets them.
func (s *set) shaped(p parameters) parameters {
	if s.GoTemplate {
		return p
	}
	shaped := parameters{}
	for key, text := range flat(p) {
		shaped[key] = text
	}
	return shaped
}

// matrix combines each result of the first generator with each of the second, which may use the first's parameters.
func (s *set) matrix(first, second map[string]any) ([]parameters, error) {
	outer, err := s.generate(first)
	var all []parameters
	for i := 0; err == nil && i < len(outer); i++ {
		var filled any
		var inner []parameters
		if filled, err = s.fill(withoutValues(second), outer[i]); err == nil {
			inner, err = s.generate(model.Overlay(second, filled.(map[string]any)))
		}
		for _, p := range inner {
			all = append(all, model.Overlay(p, outer[i]))
		}
		if len(all) > maxApplications {
			err = &model.LimitError{File: s.start.At.File, Limit: fmt.Sprintf("%d Applications", maxApplications)}
		}
	}
	return all, err
}

// withoutValues leaves out a git generator's values, which are filled in from its own parameters.
func withoutValues(settings map[string]any) map[string]any {
	settings = model.CopyMap(settings)
	if git, isGit := settings["git"].(map[string]any); isGit {
		delete(git, "values")
	}
	return settings
}

// merge lays over each result of the first generator those of the others that have the same keys.
func (s *set) merge(c *combination) (base []parameters, err error) {
	agree := func(a, b parameters) bool {
		own, other := flat(a), flat(b)
		return !slices.ContainsFunc(c.MergeKeys, func(key string) bool { return own[key] != other[key] })
	}
	for i, settings := range c.Generators {
		more, err := s.generate(settings)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			base, more = more, nil
		}
		for _, p := range more {
			if at := slices.IndexFunc(base, func(b parameters) bool { return agree(b, p) }); at >= 0 {
				base[at] = model.Overlay(base[at], p)
			}
		}
	}
	return base, nil
}

func (s *set) fromGit(g *gitGenerator) ([]parameters, error) {
	root, paths := s.matchInGit(g)
	if root == "" {
		return nil, unanswerable("the Applications of its git generator, since " + model.ChartRef{Repository: g.RepoURL}.Address() + " is not this repository")
	}
	var all []parameters
	for _, name := range paths {
		entries, folder := []parameters{{}}, name
		if len(g.Directories) == 0 {
			var err error
			if entries, err = s.entriesOf(filepath.Join(root, name)); err != nil {
				return nil, err
			}
			folder = path.Dir(name)
		}
		for _, entry := range entries {
			p := model.Overlay(s.shaped(entry), s.pathParameters(g.Prefix, folder, name))
			values := parameters{}
			for key, text := range g.Values {
				var err error
				if values[key], err = s.replace(text, p); err != nil {
					return nil, err
				}
			}
			if len(values) > 0 {
				p = model.Overlay(p, s.shaped(parameters{"values": values}))
			}
			all = append(all, p)
		}
	}
	return all, nil
}

// matchInGit returns this repository's root and the paths in it that a generator takes, or no root for another repository.
func (s *set) matchInGit(g *gitGenerator) (root string, paths []string) {
	patterns := slices.Concat(g.Directories, g.Files)
	if _, root = s.FolderInGit(s.start.At.File, g.RepoURL, "."); root == "" {
		for _, pattern := range patterns {
			fixed, _ := doublestar.SplitPattern(pattern.Path)
			_, found := s.FolderInGit(s.start.At.File, g.RepoURL, fixed)
			root = cmp.Or(root, found)
		}
	}
	taken := map[string]bool{}
	for _, isExcluding := range []bool{false, true} {
		for _, pattern := range patterns {
			if pattern.Exclude != isExcluding || root == "" {
				continue
			}
			if len(g.Directories) > 0 {
				// Folders are matched as by path.Match, for which ** is *.
				pattern.Path = strings.ReplaceAll(pattern.Path, "**", "*")
			}
			for _, match := range s.matching(root, pattern.Path, len(g.Directories) == 0) {
				name := s.Files.RelativeTo(root, match)
				isFolder := s.Files.IsFolder(match)
				taken[name] = !isExcluding && isFolder == (len(g.Directories) > 0) && (!isFolder || !strings.Contains("/"+name, "/.")) && s.Files.RepositoryOf(root).Holds(match)
			}
		}
	}
	maps.DeleteFunc(taken, func(_ string, isTaken bool) bool { return !isTaken })
	return root, slices.Sorted(maps.Keys(taken))
}

// matching returns what a generator's pattern matches. For files Argo CD asks git, whose * also matches a slash,
// unless it is told to match as a shell does.
func (s *set) matching(root, pattern string, isForFiles bool) []string {
	matches := s.Files.Glob(filepath.Join(root, pattern))
	asGit, err := glob.Compile(path.Clean(pattern))
	if !isForFiles || err != nil || !strings.Contains(pattern, "*") || s.isConfigured(s.start.At.File, "new.git.file.globbing") {
		return matches
	}
	fixed, _ := doublestar.SplitPattern(pattern)
	end := pattern[strings.LastIndexAny(pattern, "*/")+1:]
	for _, match := range s.Files.Glob(filepath.Join(root, fixed, "**", "*"+end)) {
		if asGit.Match(s.Files.RelativeTo(root, match)) {
			matches = append(matches, match)
		}
	}
	return matches
}

// entriesOf reads a file that holds the parameters for one Application, or a list of such.
func (s *set) entriesOf(name string) ([]parameters, error) {
	file, err := s.ReadNamed(s.start, name)
	if err != nil {
		return nil, err
	}
	text, entries := []byte(textfile.Decode(file.Data)), []parameters{{}}
	if yaml.Unmarshal(text, &entries[0]) != nil {
		if err := yaml.Unmarshal(text, &entries); err != nil {
			return nil, fmt.Errorf("%s holds neither a map nor a list of maps", file.Path)
		}
	}
	return entries, nil
}

// pathParameters describes a folder or, if name differs from it, a file in it.
func (s *set) pathParameters(prefix, folder, name string) parameters {
	about := parameters{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if name != folder {
		about["filename"], about["filenameNormalized"] = path.Base(name), normalize(path.Base(name))
	}
	p := parameters{"path": about}
	if prefix != "" {
		p = parameters{prefix: p}
	}
	if s.GoTemplate {
		about["path"], about["segments"] = folder, strings.Split(folder, "/")
		return p
	}
	p, key := s.shaped(p), strings.TrimPrefix(prefix+".path", ".")
	p[key] = folder
	for i, segment := range strings.Split(folder, "/") {
		p[fmt.Sprintf("%s[%d]", key, i)] = segment
	}
	return p
}
