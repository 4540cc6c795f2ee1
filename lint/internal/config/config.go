// Package config reads .chartguard.yaml strictly, and keeps the lines that errors need.
// It reads the config, and the files that it names, only through a workspace.
package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const maxSize = 4 << 20

var fileNames = []string{".chartguard.yaml", ".chartguard.yml"}

// Config is a config file. A zero field is not set. Its paths are relative to the working folder.
type Config struct {
	// Path is empty if there is no file.
	Path string

	Helm         []string
	KubeVersions []string
	APIVersions  []string
	Cluster      model.Cluster
	// Existing are the files and charts that stand for what the cluster has already.
	Existing    []Path
	Options     ReleaseOptions
	Exploration Exploration
	Limits      model.Limits

	Charts []Chart
	Stacks []Stack
	// Files are patterns for files of manifests and of Flux, Argo CD or helmfile releases.
	Files []Path
	// Exclude are patterns for the folders that a search passes over.
	Exclude []Path
	// LocalCharts maps remote charts to the paths of their copies.
	LocalCharts map[string]string

	AllowIncomplete *bool
	MajorMayBreak   *bool
	Levels          []Level
	Ignores         []Ignore
	Baseline        Path
	Policies        []Path

	// outside holds the paths that lead out of the repository, apart from the patterns that open no file.
	outside    []Path
	files      workspace.Workspace
	repository workspace.Repository
	// digests holds one for the value of each key at the top.
	digests map[string]string
}

// Path is a path with the line that gives it.
type Path struct {
	Name string
	Line int
}

// ReleaseOptions are what the Helm command says besides its chart and values.
type ReleaseOptions struct {
	ReleaseName string
	Namespace   string
	Wait        model.Wait
	WaitForJobs *bool
	Flags       model.HelmFlags
}

// Exploration sets the search for latent findings.
type Exploration struct {
	Explore *bool
	Budget  int
}

// Chart holds the settings of a chart, or of all charts in a folder.
type Chart struct {
	Path        Path
	Options     ReleaseOptions
	Exploration Exploration
	UpgradeFrom Path
	ValueSets   []ValueSet
}

// ValueSet is one named way to configure a chart.
type ValueSet struct {
	Name   string
	Values Values
	// Each, if set, is a pattern. The entry then stands for one set for each file that matches it.
	Each Path
}

// Values are the value flags of one Helm command.
type Values struct {
	Files                               []Path
	Set, SetString, SetJSON, SetLiteral []string
}

// Stack is a list of Helm commands that run back to back.
type Stack struct {
	Name     string
	Releases []Release
}

// Release is one Helm command of a stack.
type Release struct {
	Chart   Path
	Options ReleaseOptions
	Values  Values
}

// Load reads the config at path or, if that is empty, the nearest one from the working folder upwards.
func Load(files workspace.Workspace, path string) (*Config, error) {
	read := files.Read
	if path == "" {
		if path = find(files); path == "" {
			return &Config{files: files}, nil
		}
		if !files.RepositoryOf(filepath.Dir(path)).Holds(path) {
			return nil, fmt.Errorf("%s is a link that leads out of the repository", files.Display(path))
		}
		path, read = files.Display(path), files.ReadRegular
	}
	data, err := read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the config: %w", err)
	}
	return parse(files, path, data)
}

func find(files workspace.Workspace) string {
	for folder := files.Abs("."); ; folder = filepath.Dir(folder) {
		for _, name := range fileNames {
			if files.Has(filepath.Join(folder, name)) {
				return filepath.Join(folder, name)
			}
		}
		if filepath.Dir(folder) == folder {
			return ""
		}
	}
}

// ListsTargets tells whether the config says what a run without paths checks.
func (c *Config) ListsTargets() bool { return len(c.Charts)+len(c.Stacks)+len(c.Files) > 0 }

// HasOutsidePaths tells whether the config names a file or a folder outside its repository.
func (c *Config) HasOutsidePaths() bool { return len(c.outside) > 0 }

// NewOutsidePath returns the first path that leads out of the repository, and that an earlier config does not name.
func (c *Config) NewOutsidePath(earlier *Config) (_ Path, isFound bool) {
	for _, path := range c.outside {
		if !slices.ContainsFunc(earlier.outside, func(known Path) bool { return known.Name == path.Name }) {
			return path, true
		}
	}
	return Path{}, false
}

// Blame puts a line of the config before an error.
func (c *Config) Blame(line int, err error) error { return fmt.Errorf("%s:%d: %w", c.Path, line, err) }
