package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// IsFileName reports whether a file is named as a kustomization is.
func IsFileName(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// FileIn returns the path of a folder's kustomization, or "".
func FileIn(files workspace.Workspace, folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(folder, name); files.Has(path) {
			return path
		}
	}
	return ""
}

// document is a file that is parsed when it is first asked for.
type document struct {
	model.File
	roots func() ([]*yaml.Node, error)
	// marked returns its text as a file of resources.
	marked func() ([]byte, error)
	reads  model.Reads
}

// repositoryFiles is the file system of one build. It shows the repository alone, with each kustomization made safe.
type repositoryFiles struct {
	// FileSystem is empty, and gets the calls that a build does not make.
	filesys.FileSystem
	*Builder
	Built
	repository workspace.Repository
	// top is the folder that is built, and gets the overlay.
	top     string
	overlay Overlay
	// lenient lets a patch miss its target, which may be among what was left out.
	lenient bool
	// layers holds the kustomizations by their folders.
	layers map[string]*layer
	// resources holds the files that they list as such.
	resources map[string]bool
	// failure is the first fault of a kustomization, which the library would take for a missing file.
	failure error
}

// layer is a kustomization as the library gets it, and as it is written.
type layer struct {
	types.Kustomization
	written yamlpos.Source
	// deferred are the entries of replicas that a lenient build has left to the charts.
	deferred []types.Replica
}

func (f *repositoryFiles) Exists(path string) bool {
	return f.repository.Holds(path) && f.Files.Has(path)
}

func (f *repositoryFiles) IsDir(path string) bool {
	return f.repository.Holds(path) && f.Files.IsFolder(path)
}

func (f *repositoryFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	switch path = f.Files.Real(path); {
	case f.IsDir(path):
		return filesys.ConfirmedDir(path), "", nil
	case f.Exists(path):
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	return "", "", workspace.Explain(f.Files.Display(path), fs.ErrNotExist)
}

func (f *repositoryFiles) ReadFile(path string) ([]byte, error) {
	folder := filepath.Dir(path)
	isImplied := folder == f.top && filepath.Base(path) == konfig.DefaultKustomizationFileName() && FileIn(f.Files, folder) == ""
	if !isImplied && (!IsFileName(path) || !f.Exists(path)) {
		file, err := f.load(path)
		if err != nil {
			return nil, err
		}
		if f.resources[path] {
			return file.marked()
		}
		return file.Data, nil
	}
	l, err := f.layerAt(path, isImplied)
	if err != nil {
		f.failure = cmp.Or(f.failure, err)
		return nil, err
	}
	f.layers[folder] = l
	return json.Marshal(f.marks.withMarkedGenerators(l))
}

// load reads a file of the repository as text.
func (f *repositoryFiles) load(path string) (*document, error) {
	file := f.read[path]
	if file == nil {
		label := f.Files.Display(path)
		if !f.repository.Holds(path) {
			return nil, fmt.Errorf("%s lies outside the repository", label)
		}
		var data []byte
		var err error
		reads := f.Files.During(func() { data, err = f.Files.ReadRegular(label, f.FileSize) })
		if _, isLimit := errors.AsType[*model.LimitError](err); isLimit {
			f.failure = cmp.Or(f.failure, err)
		}
		if err != nil {
			return nil, err
		}
		data = []byte(textfile.Decode(data))
		file = &document{File: model.File{Path: label, Data: data}, reads: reads, roots: sync.OnceValues(func() ([]*yaml.Node, error) { return yamlpos.Documents(label, data) })}
		marks := &f.marks
		file.marked = sync.OnceValues(func() ([]byte, error) {
			roots, _ := file.roots() // A file of resources has been checked.
			return marks.markedText(sourcesIn(file.File, roots))
		})
		f.read[path] = file
	}
	f.Files.Replay(file.reads)
	if !slices.Contains(f.Inputs, file.Path) {
		f.Inputs = append(f.Inputs, file.Path)
	}
	return file, nil
}

func (f *repositoryFiles) layerAt(path string, isImplied bool) (l *layer, err error) {
	folder := filepath.Dir(path)
	l = &layer{written: yamlpos.Source{File: model.File{Path: f.Files.Display(folder)}, Root: &yaml.Node{}}}
	if isImplied {
		f.Inputs = append(f.Inputs, l.written.File.Path)
		l.Resources, err = f.manifestsBelow(folder)
	} else {
		err = f.decode(path, l)
	}
	if err != nil {
		return nil, err
	}
	// What is left of it may have no field that JSON writes, and the library refuses a kustomization without any.
	if folder == f.top || l.CheckEmpty() == nil {
		l.MetaData = cmp.Or(l.MetaData, &types.ObjectMeta{})
	}
	if l.FixKustomization(); folder == f.top {
		f.overlay.addTo(&l.Kustomization)
		for _, component := range f.overlay.Components {
			if !f.overlay.IgnoreMissingComponents || f.Exists(filepath.Join(folder, component)) {
				l.Components = append(l.Components, component)
			}
		}
	}
	l.BuildMetadata = nil
	return l, f.confine(l, folder)
}

func (f *repositoryFiles) decode(path string, l *layer) error {
	file, err := f.load(path)
	if err != nil {
		return err
	}
	roots, err := file.roots()
	if l.written.File = file.File; err != nil || len(roots) == 0 {
		return err
	}
	l.written.Root = roots[0]
	if err := l.Unmarshal(file.Data); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	return nil
}
