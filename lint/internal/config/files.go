package config

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// ReadValues reads the files of a value set or a release.
func (c *Config) ReadValues(values Values, limit int64) (model.Values, error) {
	files, err := c.readAll(values.Files, limit)
	return model.Values{
		Files: files, Set: values.Set, SetString: values.SetString, SetJSON: values.SetJSON, SetLiteral: values.SetLiteral,
	}, err
}

// ReadValueSets reads the files of a chart's value sets. An entry with a pattern gives a set for each file
// that matches, which is named after the file and has it on top of the entry's other files.
func (c *Config) ReadValueSets(entries []ValueSet, limit int64) ([]model.ValueSet, error) {
	var sets []model.ValueSet
	for _, entry := range entries {
		shared, err := c.ReadValues(entry.Values, limit)
		if err != nil {
			return nil, err
		}
		if entry.Each.Name == "" {
			sets = append(sets, model.ValueSet{Name: entry.Name, Values: shared})
			continue
		}
		files, err := c.readMatches(entry.Each, limit)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			set := model.ValueSet{Name: c.files.RelativeTo(filepath.Dir(c.Path), file.Path), Values: shared}
			if entry.Name != "" {
				set.Name = entry.Name + ":" + set.Name
			}
			set.Values.Files = append(slices.Clip(shared.Files), file)
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// ReadFiles reads the files of manifests and of releases.
func (c *Config) ReadFiles(limit int64) ([]model.File, error) {
	var files []model.File
	for _, pattern := range c.Files {
		matches, err := c.readMatches(pattern, limit)
		if err != nil {
			return nil, err
		}
		files = append(files, matches...)
	}
	return files, nil
}

// readMatches reads the files that match a pattern. It is an error if there are none.
func (c *Config) readMatches(pattern Path, limit int64) ([]model.File, error) {
	var paths []Path
	for _, match := range c.files.Glob(pattern.Name) {
		if c.files.IsFolder(match) {
			continue
		}
		// A choice such as {..,a} would hide that the pattern leaves the repository.
		if c.repository.Holds(pattern.Name) && !c.repository.Holds(match) {
			return nil, c.Blame(pattern.Line, fmt.Errorf("%s leads out of the repository", match))
		}
		paths = append(paths, Path{Name: match, Line: pattern.Line})
	}
	if len(paths) == 0 {
		// Reading it either works, since its name only looks like a pattern, or says what is missing.
		paths = []Path{pattern}
	}
	return c.readAll(paths, limit)
}

// ReadPolicies reads the user's Rego files, leaving out tests.
func (c *Config) ReadPolicies(limit int64) ([]model.File, error) { return c.readRego(limit, false) }

// ReadPolicyTests reads the files of tests in the folders of the config's policies, or beside their files.
func (c *Config) ReadPolicyTests(limit int64) ([]model.File, error) { return c.readRego(limit, true) }

func (c *Config) readRego(limit int64, tests bool) ([]model.File, error) {
	var paths []Path
	for _, root := range c.Policies {
		found, err := c.regoFiles(root, tests)
		if err != nil {
			return nil, c.Blame(root.Line, err)
		}
		paths = append(paths, found...)
	}
	slices.SortStableFunc(paths, func(a, b Path) int { return strings.Compare(a.Name, b.Name) })
	return c.readAll(slices.CompactFunc(paths, func(a, b Path) bool { return a.Name == b.Name }), limit)
}

func (c *Config) regoFiles(root Path, tests bool) ([]Path, error) {
	const testEnding = "_test.rego"
	switch beside := (Path{Name: strings.TrimSuffix(root.Name, ".rego") + testEnding, Line: root.Line}); {
	case c.files.IsFolder(root.Name):
	case !tests:
		return []Path{root}, nil
	case c.files.Has(beside.Name):
		return []Path{beside}, nil
	default:
		return nil, nil
	}
	var found []Path
	err := fs.WalkDir(c.files, root.Name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return workspace.Explain(name, err)
		}
		if !entry.IsDir() && strings.HasSuffix(name, ".rego") && strings.HasSuffix(name, testEnding) == tests {
			found = append(found, Path{Name: c.files.Display(name), Line: root.Line})
		}
		return nil
	})
	if err == nil && len(found) == 0 && !tests {
		err = fmt.Errorf("%s holds no .rego file", root.Name)
	}
	return found, err
}

// Read reads a file that the config names.
func (c *Config) Read(path Path, limit int64) (model.File, error) {
	files, err := c.readAll([]Path{path}, limit)
	if err != nil {
		return model.File{}, err
	}
	return files[0], nil
}

func (c *Config) readAll(paths []Path, limit int64) ([]model.File, error) {
	var files []model.File
	for _, path := range paths {
		if _, err := c.repository.Resolve(".", path.Name); err != nil {
			return nil, c.Blame(path.Line, err)
		}
		data, err := c.files.ReadRegular(path.Name, limit)
		if err != nil {
			return nil, c.Blame(path.Line, err)
		}
		files = append(files, model.File{Path: path.Name, Data: data})
	}
	return files, nil
}
